//! The word lists and stemmers of each language.

use rust_stemmers::Algorithm;

use super::{Entry, Script};

/// Where two languages fit a text equally, the earlier is chosen.
pub(super) static LANGUAGES: [Entry; 23] = [
    Entry {
        code: "es",
        script: Script::Latin,
        stemmer: Some(Algorithm::Spanish),
        stop_words: "a ahora al algo alguna algunas alguno algunos algún allí ante antes aquí así aunque bien bueno \
            cada como con cual cuáles cuando cuánta cuántas cuánto cuántos de del desde después dime donde \
            durante e el ella ellas ellos en entonces entre era eran eres es esa esas ese eso esos esta \
            estaba estamos están estar estas este esto estos estoy fue fueron fui gracias ha había hace \
            hacer han has hasta hay haz he hemos hola la las le les lo los luego más me mi mis mucha muchas \
            mucho muchos muy necesito nos nosotros nuestra nuestras nuestro nuestros o otra otro para pero \
            por porque puede puedes puedo que quien quiero se ser si sigue sobre solo somos son soy su sus \
            también te tenemos tener tengo tenía ti tiene tienen tienes toda todas todo todos tu tus un una \
            unas uno unos usted va vale vamos voy y ya yo",
        negations: "no nunca jamás nada nadie ni ninguna ninguno ningún sin tampoco",
    },
    Entry {
        code: "fr",
        script: Script::Latin,
        stemmer: Some(Algorithm::French),
        stop_words: "à ai aime alors as au aussi aux avais avait avec avez avoir avons beaucoup bien bonjour c c' ça \
            ce cela ces cet cette chez combien comme comment d d' dans de déjà depuis des dois doit donc \
            dont du elle elles en encore es est et étais était êtes être eu faire fais fait faut il ils j j' \
            je l l' la le les leur leurs lui m m' ma mais me merci mes moi mon nos notre nous on ont ou oui \
            par parce peu peut peux plaît plus pour pourquoi qu qu' quand que quel quelle quelles quels qui \
            quoi s s' sa se ses si son sommes sont sous suis sur t t' ta te tes toi ton toujours tous tout \
            toute toutes très trop tu un une va vais veux vos votre vous y",
        negations: "n n' ne pas non jamais rien aucun aucune sans ni",
    },
    Entry {
        code: "de",
        script: Script::Latin,
        stemmer: Some(Algorithm::German),
        stop_words: "aber alle alles als also am an auch auf aus bei beim bin bis bist bitte da damit danke dann das \
            dass dein deine dem den denn der des dich die diese diesem diesen dieser dieses dir doch du \
            durch ein eine einem einen einer eines er es etwas euch für ganz gern gerne gibt gut hab habe \
            haben hallo hast hat hatte hier ich ihm ihn ihr ihre im immer in ins ist ja jetzt kann kannst \
            können mach mag mal man mehr mein meine meinem meinen meiner meines mich mir mit möchte muss \
            nach noch nun nur ob oder schon sehr sein seine seit sich sie sind so soll sollte über um und \
            uns unser unsere unserem unseren unserer unter viel viele vom von vor wann war waren warum was \
            weil weiter welche welchem welchen welcher welches wem wen wenn wer werde werden wie wieder will \
            wir wird wo woher wohin wurde zu zum zur",
        negations: "nicht nichts nie niemals nein kein keine keinem keinen keiner keines ohne",
    },
    Entry {
        code: "pt",
        script: Script::Latin,
        stemmer: Some(Algorithm::Portuguese),
        stop_words: "a à agora ainda ao aos aqui as até bem com como da das de dela dele depois desde do dos e é ela \
            elas ele eles em então entre era essa esse esta está estamos estão estava este estou eu faz \
            fazer foi fui gosto há isso isto já lhe mais mas me meu meus minha minhas muita muito na nas no \
            nos nós nossa nosso num numa o obrigada obrigado olá onde os ou para pela pelo pode por porque \
            posso pra preciso qual quais quando quanto quantos que quem quero são se sempre ser seu sim só \
            sobre somos sou sua também tem temos tenho tinha toda todo todos tudo um uma vai vamos você \
            vocês vou",
        negations: "não nunca nada nem nenhum nenhuma ninguém sem",
    },
    Entry {
        code: "it",
        script: Script::Latin,
        stemmer: Some(Algorithm::Italian),
        stop_words: "a abbiamo ad adesso ai al all' alla alle allora anche ancora bene c c' che chi ci ciao come con \
            cosa così d d' da dal dalla degli dei del dell' della delle devo di dopo dove e è ed era fa fare \
            gli già grazie ha hai hanno ho i il in io l l' la le lei lo loro lui ma me mi mia mie miei mio \
            molto ne nei nel nell' nella noi nostra nostro o ogni per perché però piace più poi posso può \
            puoi qual quale quali quando quanti quanto quello questa questo qui se sei sempre si siamo solo \
            sono sta stato sto su sua sul sulla suo ti tra tu tua tuo tutti tutto un un' una uno vi voglio \
            voi vorrei",
        negations: "non no mai niente nulla nessun nessuna nessuno senza",
    },
    Entry {
        code: "nl",
        script: Script::Latin,
        stemmer: Some(Algorithm::Dutch),
        stop_words: "aan al alle als altijd ben bent bij daar dan dat de deze die dit doe door dus een en er ga gaat \
            graag haar had heb hebben hebt heeft hem het hier hij hoe hoeveel hun iets ik in is ja je jij \
            jouw jullie kan kun kunnen maar me meer met mij mijn moet na naar nog nu of om omdat ons onze \
            ook op over sinds te toch tot u uit van veel voor waar waarom wanneer was wat we wel welk welke \
            werd wie wij wil wordt zal ze zich zij zijn zo zou",
        negations: "niet niets nooit nee geen zonder",
    },
    Entry {
        code: "sv",
        script: Script::Latin,
        stemmer: Some(Algorithm::Swedish),
        stop_words: "alla allt alltid är att av bara blir de dem den denna det detta dig din du där efter eller en \
            ett från för ha hade han hans har hej henne hon hur här i ja jag kan man med men mig min mina \
            mitt mycket måste nu när och också om oss på sedan sig sin ska skulle som så tack till under upp \
            ut vad var varför vem vi vid vilka vilken vill vår vårt över",
        negations: "inte ingen inga inget aldrig nej utan",
    },
    Entry {
        code: "da",
        script: Script::Latin,
        stemmer: Some(Algorithm::Danish),
        stop_words: "af alle altid at bare blev bliver da de dem den denne der det dette dig din du efter eller en er \
            et for fra ham han hans har havde have hej hende her hun hvad hvem hvilken hvis hvor hvordan \
            hvorfor hvornår i ja jeg kan man med meget men mig min mine mit noget nu når og også om op os på \
            sig sin skal som så tak til ud var ved vi vil vores være",
        negations: "ikke ingen intet aldrig nej uden",
    },
    Entry {
        code: "no",
        script: Script::Latin,
        stemmer: Some(Algorithm::Norwegian),
        stop_words: "alle alltid at av bare ble blir da de deg dem den denne der det dette din du eller en er et \
            etter for fra ha hadde han hans har hei henne her hun hva hvem hvilken hvis hvor hvordan hvorfor \
            i ja jeg kan man med meg men min mine mitt mye må noe nå når og også om opp oss på seg sin skal \
            som så takk til ut var ved veldig vi vil vår være å",
        negations: "ikke ingen aldri nei uten",
    },
    Entry {
        code: "fi",
        script: Script::Latin,
        stemmer: Some(Algorithm::Finnish),
        stop_words: "aina että he hän hänen ja jo joka jos kaikki kanssa kiitos koska kuin kuinka kuka kun kyllä me \
            meidän meillä miksi mikä milloin minulla minun minä missä mistä miten mitä mutta myös mä ne niin \
            nyt ole olemme olen olet oli olla on ovat se sen sinun sinä sitten sitä tai tämä tämän tässä \
            vain vielä voi voitko",
        negations: "ei en emme et eivät ilman",
    },
    Entry {
        code: "ro",
        script: Script::Latin,
        stemmer: Some(Algorithm::Romanian),
        stop_words: "a acest această acum ai al am ar are au avem că când care cât ce cel cine cu cum da dacă dar de \
            despre din după e ea ei el era este eu foarte fost în îmi la le lui mai mă mea mei meu mulțumesc \
            ne noi o pe pentru pot poți prin sa să sau se și sunt te tu un unde unui va vreau",
        negations: "nu nici niciodată nimic fără",
    },
    Entry {
        code: "hu",
        script: Script::Latin,
        stemmer: Some(Algorithm::Hungarian),
        stop_words: "a aki akkor ami amikor az azt csak de egy én és ez ezt ha hogy hogyan hol igen is itt kell \
            kérlek ki köszönöm lehet már meg még mert mi miért mikor milyen mindig mint mit most nagyon \
            nekem ott ő te vagy vagyok van vannak volt",
        negations: "nem ne nincs sem soha nélkül",
    },
    Entry {
        code: "tr",
        script: Script::Latin,
        stemmer: Some(Algorithm::Turkish),
        stop_words: "ama artık bana ben beni benim bir biz bizim bu bunu çok çünkü da daha de en evet gibi hangi hem \
            her için ile ise kaç kadar ki kim lütfen merhaba mi mu nasıl ne neden nedir nerede o olan olarak \
            sen senin siz sonra şey şimdi şu teşekkürler var ve veya ya",
        negations: "değil değilim yok hayır hiç asla",
    },
    Entry {
        code: "pl",
        script: Script::Latin,
        stemmer: None,
        stop_words: "a aby ale bardzo będzie bo był była było być chcę co czy dla dlaczego do dziękuję gdzie i ich \
            ile ja jak jaka jaki jakie jego jej jest jestem jeszcze już kiedy kto która które który lubię ma \
            mam mamy mi mnie mogę moja moje mojego mojej może możesz mój na o od oraz po proszę przez są się \
            tak tego ten teraz też to tylko w z za zawsze że żeby",
        negations: "nie nigdy nic bez",
    },
    Entry {
        code: "cs",
        script: Script::Latin,
        stemmer: None,
        stop_words: "a aby ale ano byl byla bylo co děkuji do já jak jaký jako je jeho jen ještě jsem jsme jsou jsi \
            kde kdo kdy když která které který má mám máme mě mi moje můj můžeš na nebo o od po pro proč \
            prosím rád ráda s se si tak také teď to už v velmi z za že",
        negations: "ne není nejsem nemám nikdy nic bez",
    },
    Entry {
        code: "id",
        script: Script::Latin,
        stemmer: None,
        stop_words: "ada adalah akan aku anda apa apakah atau bagaimana baik banyak berapa bisa dalam dan dari dengan \
            di dia ingin ini itu juga kalau kami kamu kapan karena ke kita lagi mana mau mereka pada punya \
            saja sangat saya sebagai sedang sekarang selalu seorang siapa sudah suka tapi tentang tetapi \
            tolong untuk ya yang",
        negations: "tidak bukan belum jangan tanpa nggak",
    },
    Entry {
        code: "vi",
        script: Script::Latin,
        stemmer: None,
        stop_words: "bạn các cho có của cũng đã đang đâu để được gì là làm một mình này những ở rất sẽ thích thì tôi \
            trong và với",
        negations: "không chưa đừng chẳng",
    },
    Entry {
        code: "tl",
        script: Script::Latin,
        stemmer: None,
        stop_words: "ako akin aking ang ano ay bakit ba din ito ka kami kasi ko kung lang mga mo na naman ng nga niya \
            pa po sa saan salamat si sino siya yung",
        negations: "hindi wala huwag",
    },
    Entry {
        code: "ru",
        script: Script::Cyrillic,
        stemmer: Some(Algorithm::Russian),
        stop_words: "а бы был была были было быть в вам вас ваш вот все всегда вы где да давай дальше для до его ее \
            если есть еще же за зачем здесь и из или им их к как какая какие какое какой когда кто куда ли \
            меня мне мое моего моей можешь можно мои мой моя мы на надо нам нас наш наша наши нужно о об он \
            она они оно от очень по под пожалуйста почему при привет про с себя сейчас сколько со спасибо \
            так там тебе тебя теперь то тоже только ты у уже чем что чтобы эта эти это этот я",
        negations: "не нет ни никогда ничего без",
    },
    Entry {
        code: "el",
        script: Script::Greek,
        // The library's Greek stemmer panics on some words.
        stemmer: None,
        stop_words: "αλλά από αυτά αυτή αυτό για γιατί εγώ είμαι είναι ένα ένας έχει έχω η ήταν θα και μας με μια μου \
            να ο οι όταν ότι ποια ποιο ποιος πολύ πότε πού πώς σε σου στα στη στην στο στον τα την της τι το \
            τον του των",
        negations: "δεν μην όχι χωρίς",
    },
    Entry {
        code: "ar",
        script: Script::Arabic,
        stemmer: Some(Algorithm::Arabic),
        stop_words: "أن أنا أنت أو أين إلى التي الذي ثم على عن عند في قد كان كل كم كيف لماذا لي ما ماذا متى مع من نحن \
            هذا هذه هل هو هي",
        negations: "لا لم لن ليس لست بدون",
    },
    Entry {
        code: "ta",
        script: Script::Tamil,
        stemmer: Some(Algorithm::Tamil),
        stop_words: "அது அவர் இது இந்த எங்கே என் என்ன எப்போது ஒரு நான் மற்றும்",
        negations: "இல்லை",
    },
    Entry {
        code: "und",
        script: Script::Other,
        stemmer: None,
        stop_words: "",
        negations: "नहीं לא אין",
    },
];

/// Stop words of other languages that English speakers also write, as words, abbreviations or commands.
#[rustfmt::skip]
pub(super) const ALSO_ENGLISH: &[&str] = &[
    "ad", "ada", "ai", "al", "alt", "ante", "ar", "au", "av", "bare", "ben", "bent", "bin", "bis", "blir", "cat",
    "cel", "cho", "ci", "co", "com", "come", "comment", "con", "cs", "cum", "da", "dan", "das", "de", "del", "dem",
    "den", "der", "des", "di", "die", "din", "dir", "doe", "dont", "door", "dos", "du", "dus", "ed", "el", "em",
    "en", "er", "era", "es", "est", "et", "eu", "ez", "fa", "fare", "fast", "ga", "geen", "gut", "ha", "ham", "han",
    "hat", "hem", "hen", "hier", "ho", "hon", "hun", "id", "il", "im", "io", "ja", "jo", "ka", "ko", "kun", "la",
    "lang", "le", "lei", "lo", "ma", "mag", "mal", "man", "mana", "mas", "men", "met", "mi", "min", "mine", "mint",
    "mit", "mitt", "mo", "mon", "mu", "na", "ne", "ng", "ni", "nic", "nil", "no", "non", "nos", "nu", "num", "ny",
    "ob", "od", "om", "op", "os", "ot", "ou", "pa", "par", "para", "pas", "pe", "pela", "per", "plus", "po", "pod",
    "pot", "pro", "qual", "quando", "roi", "sa", "sans", "se", "sem", "sen", "ser", "ses", "si", "sig", "sim",
    "sin", "so", "solo", "som", "son", "soy", "sta", "sto", "su", "sur", "ta", "te", "ten", "ti", "til", "till",
    "tim", "tin", "todo", "todos", "ton", "tot", "tout", "tu", "um", "un", "uno", "ut", "va", "vale", "van", "var",
    "vi", "vid", "vil", "volt", "vor", "war", "wat", "wel", "wen", "wie", "wil", "wo", "ya", "yo", "za", "ze", "zu",
];

/// Words that show English although they are no stop words. Requests often have no others.
#[rustfmt::skip]
pub(super) const ENGLISH_CUES: &[&str] = &[
    "add", "change", "check", "create", "english", "explain", "find", "fix", "get", "give", "good", "help", "know",
    "let", "like", "love", "make", "mean", "means", "need", "new", "now", "please", "proofread", "remove",
    "rewrite", "run", "say", "see", "show", "summarise", "summarize", "tell", "thanks", "think", "translate", "try",
    "update", "use", "want", "work", "write", "yeah", "yes",
];

#[rustfmt::skip]
pub(super) const ENGLISH_NEGATIONS: &[&str] = &[
    "not", "no", "nope", "nah", "none", "never", "neither", "cannot", "dont", "doesnt", "didnt", "cant", "wont", "isnt",
    "without", "stopped", "quit",
];

/// Chinese, Japanese, Korean and Thai negations, which stand inside a run of letters.
#[rustfmt::skip]
pub(super) const UNSPACED_NEGATIONS: &[&str] = &[
    "不", "没", "沒", "ない", "なかった", "ません", "いいえ", "않", "없", "아니", "못", "안 ", "ไม่",
];
