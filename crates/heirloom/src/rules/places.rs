//! Which places lie within which, so that Leeds is not taken to contradict England.

/// Each line: a place, its level, what it lies in, and its cities (or a city's districts).
const PLACES: &str = "
europe continent - :
asia continent - :
africa continent - :
oceania continent - :
north_america continent - :
south_america continent - :
scandinavia region europe :
uk country europe :
england region uk : london leeds manchester liverpool birmingham bristol sheffield newcastle nottingham oxford cambridge brighton york leicester
scotland region uk : edinburgh glasgow aberdeen dundee
wales region uk : cardiff swansea
northern_ireland region uk : belfast
london city england : camden hackney islington brixton soho greenwich shoreditch
ireland country europe : dublin cork galway
france country europe : paris lyon marseille toulouse bordeaux nantes lille strasbourg
germany country europe : berlin munich hamburg cologne frankfurt stuttgart leipzig dresden
berlin city germany : kreuzberg mitte neukölln
spain country europe : madrid barcelona valencia seville bilbao malaga
portugal country europe : lisbon porto braga coimbra
italy country europe : rome milan naples turin florence venice bologna
netherlands country europe : amsterdam rotterdam utrecht eindhoven
belgium country europe : brussels ghent antwerp bruges
switzerland country europe : zurich geneva basel bern
austria country europe : vienna graz salzburg
poland country europe : warsaw krakow gdansk wroclaw
czechia country europe : prague brno
hungary country europe : budapest
romania country europe : bucharest
greece country europe : athens thessaloniki
ukraine country europe : kyiv lviv
russia country europe : moscow
estonia country europe : tallinn
finland country europe : helsinki tampere
sweden country scandinavia : stockholm gothenburg malmö
norway country scandinavia : oslo bergen trondheim
denmark country scandinavia : copenhagen aarhus
iceland country europe : reykjavik
turkey country asia : istanbul ankara
usa country north_america : new_york
massachusetts region usa : boston
illinois region usa : chicago
pennsylvania region usa : philadelphia pittsburgh
michigan region usa : detroit
minnesota region usa : minneapolis
tennessee region usa : nashville memphis
arizona region usa : phoenix tucson
nevada region usa : las_vegas reno
maryland region usa : baltimore
new_york city usa : brooklyn manhattan queens bronx harlem
california region usa : los_angeles san_francisco san_diego san_jose oakland sacramento
texas region usa : austin houston dallas
florida region usa : miami orlando tampa
colorado region usa : denver boulder
oregon region usa : portland
washington region usa : seattle
ohio region usa : cleveland columbus
canada country north_america : vancouver calgary halifax
ontario region canada : toronto ottawa
quebec region canada : montreal
mexico country north_america : mexico_city guadalajara
brazil country south_america : rio são_paulo
argentina country south_america : buenos_aires
chile country south_america : santiago
peru country south_america : lima
colombia country south_america : bogota medellin
china country asia : beijing shanghai shenzhen guangzhou hangzhou chengdu wuhan nanjing suzhou chongqing tianjin hong_kong
japan country asia : tokyo osaka kyoto yokohama
tokyo city japan : shibuya shinjuku
paris city france : montmartre belleville
los_angeles city california : hollywood
korea country asia : seoul busan
india country asia : delhi mumbai bangalore chennai hyderabad pune kolkata
pakistan country asia : karachi lahore
thailand country asia : bangkok
vietnam country asia : hanoi
indonesia country asia : jakarta bali
malaysia country asia : kuala_lumpur
philippines country asia : manila
singapore country asia :
uae country asia : dubai
australia country oceania : sydney melbourne brisbane perth adelaide
new_zealand country oceania : auckland wellington
egypt country africa : cairo
nigeria country africa : lagos abuja
kenya country africa : nairobi
ghana country africa : accra
morocco country africa : casablanca
south_africa country africa : cape_town johannesburg
中国 country - : 北京 上海 天津 重庆 香港 西安 武汉 长沙 厦门 青岛 大连 昆明 郑州 合肥
北京 city 中国 : 海淀 朝阳 西城 东城 通州
上海 city 中国 : 浦东 徐汇 静安 闵行
广东 region 中国 : 广州 深圳 珠海 东莞 佛山
浙江 region 中国 : 杭州 宁波 温州
江苏 region 中国 : 南京 苏州 无锡
四川 region 中国 : 成都
日本 country - : 东京 大阪 京都
美国 country - : 纽约 旧金山 洛杉矶 西雅图
英国 country - : 伦敦
法国 country - : 巴黎
德国 country - : 柏林
";

/// Regions whose towns are not listed, after what they lie in.
const REGIONS: &str = "
usa : alabama alaska arkansas connecticut delaware hawaii idaho indiana iowa kansas kentucky louisiana maine mississippi missouri montana nebraska new_jersey new_mexico north_carolina south_carolina oklahoma utah vermont virginia wisconsin wyoming
england : yorkshire cornwall devon kent essex sussex surrey norfolk somerset
canada : alberta british_columbia manitoba nova_scotia
germany : bavaria saxony
france : provence brittany normandy
spain : catalonia andalusia galicia
italy : tuscany sicily lombardy
australia : queensland tasmania new_south_wales
india : kerala karnataka maharashtra punjab gujarat
";

/// Each place, with its level and what it lies in.
pub(super) fn all() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    let lines = |table: &'static str| table.lines().filter_map(|line| line.split_once(':'));
    let regions = lines(REGIONS)
        .flat_map(|(within, regions)| regions.split_whitespace().map(move |region| (region, "area", within.trim())));
    let places = lines(PLACES).flat_map(|(head, parts)| {
        let mut head = head.split_whitespace();
        let [name, level, within] = [(); 3].map(|()| head.next().unwrap_or_default());
        let part_level = if level == "city" { "district" } else { "city" };
        [(name, level, within)].into_iter().chain(parts.split_whitespace().map(move |part| (part, part_level, name)))
    });
    places.chain(regions)
}

/// What the last word of a name says of a place that is not listed. A Chinese name is one word, so its end counts.
#[rustfmt::skip]
const SHAPES: &[(&str, &str)] = &[
    ("street", "cottage house hall tower towers farm estate building apartments 路 街 巷 胡同 小区 大厦 花园"),
    ("quarter", "district quarter borough downtown midtown uptown 区"),
    ("area", "north south east west northeast northwest southeast southwest midlands midwest highlands 省 南方 北方"),
];

pub(super) fn level_by_shape(word: &str) -> &'static str {
    let fits = |ending: &str| word == ending || !ending.is_ascii() && word.ends_with(ending);
    SHAPES.iter().find(|(_, endings)| endings.split_whitespace().any(fits)).map_or("", |(level, _)| level)
}

pub(super) fn is_place(sort: &str) -> bool {
    matches!(sort, "district" | "city" | "area" | "region" | "country" | "continent")
}

/// Whether one is known to lie within the other.
pub(super) fn overlap(one: &str, other: &str) -> bool {
    let lies_in = |inner: &str, outer: &str| {
        let parent = |place: &str| all().find(|(name, ..)| *name == place).map(|(.., within)| within);
        std::iter::successors(parent(inner), |place| parent(place)).any(|place| place == outer)
    };
    lies_in(one, other) || lies_in(other, one)
}
