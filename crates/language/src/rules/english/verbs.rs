//! English verbs. Regular forms are found by rule.

/// Plain form, past, and participle where that differs.
pub(super) const IRREGULAR: &str = "become:became begin:began:begun break:broke:broken bring:brought build:built \
    buy:bought catch:caught choose:chose:chosen come:came cost:cost cut:cut do:did:done draw:drew:drawn dream:dreamt \
    drink:drank:drunk drive:drove:driven eat:ate:eaten fall:fell:fallen feed:fed feel:felt find:found fly:flew:flown \
    forget:forgot:forgotten get:got:gotten give:gave:given go:went:gone grow:grew:grown have:had hear:heard \
    hide:hid:hidden hit:hit hold:held hurt:hurt keep:kept know:knew:known lay:laid lead:led learn:learnt leave:left \
    lend:lent let:let lose:lost make:made mean:meant meet:met outgrow:outgrew:outgrown pay:paid put:put quit:quit \
    read:read rebuild:rebuilt rewrite:rewrote:rewritten reset:reset ride:rode:ridden rise:rose:risen run:ran say:said see:saw:seen sell:sold send:sent set:set \
    shoot:shot shrink:shrank:shrunk shut:shut sing:sang:sung sit:sat sleep:slept speak:spoke:spoken spend:spent \
    split:split stand:stood stick:stuck swim:swam:swum take:took:taken teach:taught tell:told think:thought \
    throw:threw:thrown understand:understood wake:woke:woken wear:wore:worn win:won write:wrote:written";

pub(super) const REGULAR: &str = "abandon accept access achieve add address adjust adopt agree allow answer apply approve \
    arrive ask attend avoid bake ban bank base belong block book borrow bump call camp cancel celebrate chair change \
    charge check cite clean climb close coach code collect commit commute complete configure contain continue convert \
    cook cover create cycle dance date decide decline decommission decrease delay delete deliver depend deploy design \
    develop diagnose die disable discuss ditch divorce donate double downgrade draft drop earn edit email employ enable \
    end engage enrol=enroll exercise expand expire explain extend fail file finish fire fix follow format found \
    graduate halve handle happen head help hike hire host implement improve include increase indent injure install \
    interview invest invite join jog jump knit land last launch like=love=enjoy=adore lift listen live=reside locate \
    lock log lower maintain major manage marry meditate mentor merge migrate move name need offer open opt order \
    organise=organize owe own paint park pass perform pick plan plant play port post postpone practise=practice prefer \
    prepare present print promote provide publish push raise reach receive record recover reduce refer register rehome \
    reject release relocate remove rename renew rent reopen repair replace reply report request require reschedule \
    resign respond restart retire retrain return review revise rotate sail save scale resize step schedule scrap seat serve settle share \
    shift ship shop shorten show sign slip ski smoke spell start stay stop store study submit subscribe suffer support surf \
    swap switch sync talk target test track trade train transfer travel turn uninstall unsubscribe update upgrade use \
    visit volunteer vote walk watch weigh work hate dislike detest loathe despise allocate budget inherit participate";

/// A verb and its particle, and what they mean together.
pub(super) const PHRASAL: &str = "give_up cut_out come_off step_down lay_off drop_out move_out=move_away give_away \
    get_rid trade_in call_off shut_down break_up=split_up pay_off go_up go_down=come_down bring_forward turn_on=switch_on \
    turn_off=switch_off take_over take_up wake_up=get_up grow_up work_out sign_up set_up pick_up die=pass_away";

/// Verbs that deny another.
pub(super) const DISLIKES: &[&str] = &["hate", "dislike", "detest", "loathe", "despise"];

/// After "be", these mean "like".
pub(super) const FONDNESS: &[&str] = &["fan", "fond", "keen", "passionate", "obsessed"];

/// Verbs that choose what follows their link. Verb, link.
pub(super) const CHOOSING: &[(&str, &str)] = &[
    ("choose", ""),
    ("pick", ""),
    ("decide", "on"),
    ("settle", "on"),
    ("opt", "for"),
    ("go", "with"),
    ("stick", "with"),
];

/// Verbs of reporting and wishing. What follows them is not the speaker's own claim.
#[rustfmt::skip]
pub(super) const REPORTING: &[&str] = &[
    "say", "tell", "claim", "mention", "hear", "think", "believe", "reckon", "assume", "suggest", "recommend", "insist",
    "wish", "hope", "dream", "wonder", "imagine", "suppose", "pretend", "doubt", "bet", "guess", "joke", "ask", "want",
    "expect",
];

/// Verbs of conversation and feeling. They are listed only so that the parser recognizes them as verbs.
pub(super) const TALK: &str = "feel appreciate agree try see know mean understand remember forget look sound seem \
    thank admire worry struggle figure realize=realise notice consider wait miss care let matter inspire motivate \
    encourage remind value cherish deserve promise focus aim intend debate explore discover face deal stress relate \
    need talk catch check keep_up push continue show give help ensure calculate solve encounter lean";

/// Verbs for the steps of a task. They are listed for the same reason.
pub(super) const STEPS: &str = "add define configure implement test finalize finalise identify check verify include \
    create use try fix review research prepare draft correct tag install import export reach manage develop come improve \
    track emphasize emphasise edit debug refactor deploy handle integrate";

/// Imperatives that are standing instructions even without "always".
#[rustfmt::skip]
pub(super) const STANDING: &[&str] = &["use", "prefer", "avoid", "reply", "respond", "answer", "address", "indent"];
