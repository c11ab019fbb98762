//! English nouns, names and adjectives. One with a capital counts only when it is written with one.

/// The part that a noun plays.
#[rustfmt::skip]
pub(super) const ROLES: &[(&str, &str)] = &[
    ("holder", "wife husband spouse partner girlfriend boyfriend fiancé=fiance fiancée=fiancee mother=mum=mom father=dad \
        boss supervisor landlord landlady gp mentor advisor=adviser lead owner ceo cto chair captain contact president"),
    ("kin", "sister brother son daughter child=kid=children baby parent grandmother=grandma=granny grandfather=grandpa \
        grandson granddaughter aunt uncle niece nephew twin family roommate=flatmate=housemate dog=puppy=pup \
        cat=kitten pet rabbit hamster horse parrot turtle snake"),
    ("many", "friend=buddy colleague=coworker=co-worker neighbour=neighbor cousin client customer teammate classmate \
        guest member employee visitor tenant contractor hobby interest"),
    ("singling", "favourite=favorite=fave=fav default preferred primary main go-to usual"),
    ("setting", "name surname username handle password passcode pin code address email=e-mail number zone timezone=time_zone \
        level status title theme tier plan floor size colour=color codename nickname pronoun currency region branch \
        provider major bank venue format font carrier grade ssid hostname shift desk"),
    ("occupation", "accountant actor analyst architect artist assistant attorney baker banker barber barista bartender \
        builder carpenter cashier chef chemist clerk coach consultant cook counsellor=counselor dentist designer \
        developer=dev director doctor driver economist editor electrician engineer farmer firefighter florist founder \
        freelancer gardener hairdresser instructor intern journalist lawyer lecturer librarian manager mechanic midwife \
        musician nurse officer optician paramedic pharmacist photographer physician physiotherapist=physio pilot plumber \
        principal producer professor programmer psychologist receptionist recruiter researcher scientist secretary \
        solicitor student surgeon teacher technician tester therapist trainer translator tutor vet=veterinarian waiter \
        waitress welder worker writer"),
    ("health", "allergic allergy intolerant intolerance asthma asthmatic diabetes diabetic coeliac=celiac epilepsy migraine \
        arthritis adhd autism autistic dyslexia dyslexic depression insomnia hypertension cancer eczema pregnant \
        medication insulin inhaler wheelchair deaf blind colourblind=colorblind=colour-blind=color-blind gluten lactose \
        halal kosher teetotal sober smoker afraid phobia diet gluten-free dairy-free pacemaker blood"),
    ("identity", "left-handed right-handed gay lesbian bisexual trans=transgender nonbinary=non-binary muslim jewish \
        christian catholic hindu buddhist atheist unemployed self-employed veteran bilingual widow woman born"),
    ("dwelling", "flat=apartment home house cottage studio bungalow condo dorm village town suburb countryside"),
    ("street", "street road avenue=ave lane boulevard"),
    ("room", "kitchen garage bedroom bathroom hall hallway attic basement cellar shed garden office lobby"),
    ("condition", "condition shape progress use stock maintenance review repair warranty sale hold track order demand"),
];

/// Opposites: a thing is in one state of a class at a time.
#[rustfmt::skip]
pub(super) const STATES: &[(&str, &str)] = &[
    ("switch", "enabled=activated=active disabled=deactivated=inactive paused"),
    ("permission", "allowed=permitted forbidden=banned=prohibited=disallowed"),
    ("duty", "required=mandatory=compulsory optional"),
    ("opening", "open closed"),
    ("lock", "locked unlocked"),
    ("access", "public private"),
    ("presence", "online offline"),
    ("supply", "available unavailable"),
    ("repair", "working broken"),
    ("approval", "approved rejected pending"),
    ("payment", "paid unpaid"),
    ("fill", "full empty"),
    ("marriage", "single engaged married"),
    ("diet", "vegetarian=veggie vegan pescatarian"),
    ("attendance", "remote=remotely hybrid on-site=onsite in-person"),
    ("contract", "permanent temporary"),
    ("shade", "dark light"),
    ("length", "short=brief=concise=terse long=detailed=verbose=lengthy"),
    ("tone", "formal=formally casual=informal=casually"),
    ("heat", "hot cold=iced"),
    ("operation", "manual=manually automatic=automatically=automated"),
    ("colour", "red orange yellow green blue purple pink brown black white grey=gray silver teal blonde=blond"),
];

/// Classes of common nouns.
#[rustfmt::skip]
pub(super) const CHOICES: &[(&str, &str)] = &[
    ("drink", "coffee tea decaf espresso latte matcha juice soda beer wine"),
    ("transport", "bus train tram subway=metro ferry taxi"),
    ("seat", "window aisle"),
    ("indentation", "tab space"),
    ("units", "metric imperial"),
    ("temperature", "celsius fahrenheit"),
    ("quotes", "single_quotes double_quotes"),
];

/// Classes of names.
#[rustfmt::skip]
pub(super) const NAMES: &[(&str, &str)] = &[
    ("language", "english french german spanish italian portuguese dutch czech Polish russian ukrainian swedish \
        norwegian danish finnish greek turkish arabic hebrew hindi tamil urdu bengali chinese mandarin cantonese japanese \
        korean thai vietnamese swahili welsh irish scottish british american canadian australian indian mexican brazilian \
        nigerian kenyan ghanaian egyptian moroccan african european asian iranian persian iraqi israeli lebanese syrian \
        pakistani filipino indonesian malaysian colombian argentinian chilean peruvian cuban jamaican belgian swiss \
        austrian hungarian romanian bulgarian serbian croatian slovak estonian latvian lithuanian icelandic catalan"),
    ("database", "postgresql=postgres mysql mariadb sqlite mongodb=mongo dynamodb cassandra cockroachdb sql_server Oracle"),
    ("cache", "redis memcached valkey"),
    ("queue", "kafka rabbitmq sqs nats"),
    ("package_manager", "npm pnpm yarn Bun"),
    ("python_packager", "pip Poetry uv conda pipenv"),
    ("ci", "jenkins github_actions gitlab_ci circleci buildkite teamcity travis_ci"),
    ("cloud", "aws azure gcp=google_cloud heroku vercel netlify digitalocean hetzner fly.io Render linode"),
    ("editor", "vim neovim emacs Helix vscode=vs_code Zed sublime_text=Sublime intellij pycharm Cursor Atom"),
    ("tracker", "jira Linear trello asana youtrack"),
    ("notes", "Notion Obsidian evernote onenote Confluence logseq"),
    ("chat", "Slack Teams=microsoft_teams Discord mattermost zulip"),
    ("calls", "Zoom google_meet webex"),
    ("browser", "firefox Chrome Safari Edge Brave"),
    ("shell", "bash zsh nushell powershell"),
    ("vcs", "github gitlab bitbucket gitea"),
    ("licence", "mit gpl agpl bsd"),
    ("phone", "iphone Pixel android samsung Galaxy"),
    ("computer", "macbook thinkpad Dell chromebook"),
    ("system", "linux macos Windows ubuntu debian Fedora Arch nixos"),
    ("programming", "python javascript typescript Java kotlin Rust Go=golang Ruby php Swift scala Elixir c++ c# haskell"),
    ("frontend", "React vue Angular svelte"),
    ("backend", "django Flask fastapi Rails laravel Express"),
    ("bundler", "webpack vite esbuild Rollup"),
    ("test_runner", "Jest vitest Mocha pytest unittest"),
    ("web_server", "nginx apache Caddy traefik"),
    ("containers", "docker podman"),
    ("payments", "Stripe paypal adyen braintree"),
    ("mail_host", "gmail Outlook fastmail protonmail"),
    ("music", "spotify apple_music Tidal deezer"),
    ("car", "toyota honda Ford tesla volvo bmw audi volkswagen=vw subaru mazda nissan kia hyundai skoda renault peugeot \
        Fiat mercedes lexus Jeep chevrolet citroen dacia suzuki mitsubishi porsche opel vauxhall"),
];

/// Other spellings.
pub(super) const SPELLINGS: &str = "uk=britain=united_kingdom usa=united_states=america new_york=nyc=new_york_city \
    czechia=czech_republic netherlands=holland korea=south_korea film=movie bike=bicycle standup=stand-up \
    wifi=wi-fi salary=wage repo=repository person=people meat licence=license centre=center";

/// Adjectives without a telling ending.
pub(super) const QUALITIES: &str = "small big large little huge tiny new old young high low fast slow quick cheap \
    expensive easy simple heavy quiet loud noisy clean dirty fresh spicy sweet strong weak warm wet dry rich poor tall \
    early late busy ready safe secure free sick ill hungry stable flaky wrong correct keen avid local modern cosy=cozy \
    friendly lovely boring funny secret weird strange sad angry tired asleep different same similar close far tight";

/// Praise and mood. A clause that only says these is small talk.
pub(super) const FEELINGS: &str = "good great nice cool awesome amazing wonderful fantastic incredible beautiful \
    gorgeous lovely perfect best better bad worse worst fun special important key essential crucial vital glad happy \
    proud grateful thankful excited exciting thrilled stoked pumped blessed lucky sorry sure unsure curious worried \
    nervous anxious stressed confused stuck hard tough difficult rough crazy wild true right fine inspiring inspired \
    rewarding fulfilling meaningful powerful positive supportive determined motivated confident helpful worth interesting \
    blast stunning cute adorable priceless concerned overwhelmed frustrated hopeful eager blessing tempted";

/// Nouns that name nothing in particular.
pub(super) const VAGUE: &str = "thing stuff something anything everything nothing someone anyone everyone somebody \
    one other others way time lot bit ton bunch kind sort type part life world journey experience moment chance \
    opportunity idea thought feeling support help love joy hope dream goal passion difference impact change progress \
    challenge problem issue trouble question point sense look try shot go step effort work day person people place \
    more much many most few less several each every whole next last own enough plenty energy strength motivation \
    inspiration encouragement advice tip word pic picture photo memory vibe peace happiness purpose heart mind \
    future past side end start matter approach example error situation result lesson connection growth success \
    setback nature back forward again touch folks guy reminder break run news update priority comfort clue \
    fan event concept option story component mistake function project plan potential balance common best unknown hurdle obstacle stride spirit faith passion";

/// Endings that make an adjective.
pub(super) const QUALITY_ENDINGS: [&str; 7] =
    ["itive", "ful", "ous", "less", "able", "ible", "ical"];

/// Words in -ly that are not adverbs.
pub(super) const NOT_ADVERBS: &str =
    "assembly supply rally jelly belly butterfly lily ally anomaly poly";
