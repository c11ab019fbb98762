//! Chinese words, simplified. The longest match wins, and what is not listed stays together as one word.

use super::tokens::Tag;
use crate::rules::claim::{Marks, TermKind};

#[rustfmt::skip]
pub(super) const TAGS: &[(Tag, &str)] = &[
    (Tag::I, "我 本人 用户"),
    (Tag::We, "我们 咱们 我家"),
    (Tag::It, "你 您 你们 他 她 它 他们 她们 这 那 这个 那个 这些 那些 这样 那样 这里 那里"),
    (Tag::Of, "的"),
    (Tag::Perfective, "了 啦"),
    (Tag::Former, "以前 曾经 从前 过去 原来 之前 小时候"),
    (Tag::Future, "要 将 将要 打算 计划 准备 即将"),
    (Tag::Interrogative, "吗 呢 什么 怎么 怎样 为什么 哪 哪里 哪个 谁 多少 几 是否 是不是 有没有 能不能 可不可以 要不要 该不该 如何"),
    (Tag::Hypothetical, "如果 假如 要是 假设 万一 希望 想 想要 但愿 可能 也许 或许 说不定 考虑 说 听说 据说 告诉 觉得 认为 以为 建议 梦见"),
    (Tag::Please, "请 麻烦"),
    (Tag::Request, "帮 帮我 给我"),
    (Tag::Skip, "很 非常 特别 比较 挺 真 都 就 还 仍然 依然 一直 已经 已 刚 刚刚 才 是的 好的 对了 但是 但 不过 所以 然后 而且 \
        吧 啊 呀 哦 着 被 今年 大约 大概 通常 一般 经常 正在 一下 里 里面 上面 下面 更"),
    (Tag::And, "和 与 以及 、"),
    (Tag::At, "在"),
];

#[rustfmt::skip]
pub(super) const MARKS: &[(Marks, &str)] = &[
    (Marks::NOT, "不 没"),
    (Marks::NOT.and(Marks::STANDING), "不要 别 从不 从来不 永远不要 千万别"),
    (Marks::NOT.and(Marks::NOW), "不再 再也不"),
    (Marks::NOT.and(Marks::RULE), "不能 不可以 不许 不准 禁止 不允许 不会"),
    (Marks::RULE, "可以 能 允许 必须 会 需要"),
    (Marks::NOW, "现在 目前 如今 其实 新 改"),
    (Marks::NOW.and(Marks::STANDING), "以后 今后 从现在起 从现在开始 从今以后"),
    (Marks::STANDING, "总是 始终 一律 永远 务必 每次"),
    (Marks::BEGUN, "又 重新 开始 最近"),
    (Marks::ALSO, "也 另外 同时 兼职 还有"),
    (Marks::TEMPORARY, "有时 有时候 偶尔 很少 临时"),
    (Marks::TEMPORARY.and(Marks::FOR_NOW), "暂时 这次"),
    (Marks::DECIDED, "决定"),
    (Marks::CUED, "记住 请记住 记一下 别忘了 注意"),
];

#[rustfmt::skip]
pub(super) const LINKS: &[(&str, &str)] = &[
    ("", "把"), ("from", "从"), ("to", "对 到"), ("with", "跟"), ("for", "为了"), ("instead", "而不是 代替 替代 取代"),
    ("until", "直到"), ("named", "名叫 叫做"),
];

/// Each row has the English verb, the preposition of its complement, and the Chinese words. A minus negates the verb.
#[rustfmt::skip]
pub(super) const VERBS: &[(&str, &str, &str)] = &[
    ("be", "", "是 设为 定为 当 担任"), ("be", "at", "位于 定在 安排在"), ("keep", "at", "放在 存放在 放到"), ("be", "from", "来自"),
    ("have", "", "有 养 拥有 患有"), ("live", "at", "住 住在 居住在 定居 定居在 生活在"),
    ("work", "at", "工作 上班 任职 就职于 任职于 工作在 入职"), ("study", "at", "上学 读书 就读于"),
    ("move", "to", "搬到 搬去 搬家到 搬来 移居"), ("hire", "at", "跳槽到 跳槽去"),
    ("change", "to", "改到 改成 改为 改在 改用 改喝 改吃 换成 换到 换为 变成 变为 推迟到 延期到 延到 提前到 涨到 降到 升到 升级到 \
        迁移到 迁到 切换到 调到 调整为 调整到 增加到 提高到 减少到 减到 降低到 更新为 改名为 挪到 移到"),
    ("like", "", "喜欢 爱 热爱 喜爱"), ("prefer", "", "更喜欢 偏好 偏爱"), ("-like", "", "讨厌 厌恶"),
    ("use", "", "用 使用 采用 选择 选用"), ("run", "at", "运行在 部署在"), ("speak", "", "会说 会讲 讲"),
    ("eat", "", "吃"), ("drink", "", "喝"), ("take", "", "服用 坐"), ("smoke", "", "抽烟 吸烟"), ("-smoke", "", "戒烟"),
     ("drive", "", "开"),
    ("play", "", "打 踢 弹 玩"), ("learn", "", "学 学习"), ("read", "", "读 看"), ("write", "", "写"),
    ("go", "to", "去 飞"), ("visit", "", "参观 参加 出差"), ("buy", "", "买"), ("reply", "", "回答 回复"),
    ("call", "", "叫"), ("call_me", "", "叫我 称呼我"), ("lead", "", "负责"), ("earn", "", "挣 赚"),
    ("start", "", "起床 开门"), ("marry", "", "结婚"), ("divorce", "", "离婚"), ("break_up", "", "分手"),
    ("resign", "", "辞职 离职 退休"), ("leave", "", "离开 辞去 辞掉"), ("quit", "", "戒 戒掉 放弃"), ("graduate", "", "毕业"),
    ("sell", "", "卖 卖掉"), ("cancel", "", "取消"), ("die", "", "去世 死"),
];

/// Stative verbs, after which 了 means "now", not "done".
#[rustfmt::skip]
pub(super) const STATIVE: &[&str] = &[
    "be", "have", "live", "work", "study", "like", "prefer", "use", "run", "speak", "drive", "call", "call_me", "lead",
    "earn", "start",
];

/// Kind, class, and the words; "a=b" says that b means a.
#[rustfmt::skip]
pub(super) const NOUNS: &[(TermKind, &str, &str)] = &[
    (TermKind::Word, "holder", "妻子=老婆=太太 丈夫=老公 妈妈=母亲=妈 爸爸=父亲=爸 女朋友 男朋友 经理 老板 领导 主管 导师 房东 负责人"),
    (TermKind::Word, "kin", "姐姐=姐 妹妹=妹 哥哥=哥 弟弟=弟 儿子 女儿 孩子 父母 爷爷 奶奶 外婆 外公 阿姨 叔叔 室友 猫 狗"),
    (TermKind::Word, "many", "朋友 同事 同学 邻居 客户 爱好 客人"),
    (TermKind::Word, "singling", "favourite=最喜欢=最爱 默认 常用"),
    (TermKind::Word, "setting", "name=名字=姓名 电话=电话号码=手机号=手机号码=号码 邮箱 地址 密码 时区 颜色 分支 状态 主题 地点"),
    (TermKind::Word, "occupation", "老师=教师 医生 护士 工程师 程序员 设计师 律师 会计 厨师 司机 记者 学生 产品经理 警察 作家"),
    (TermKind::Word, "health", "过敏 糖尿病 哮喘 高血压 怀孕"),
    (TermKind::Word, "dwelling", "公寓 房子 宿舍 别墅 郊区 乡下"),
    (TermKind::Word, "room", "厨房 车库 卧室 客厅 书房 办公室"),
    (TermKind::Word, "", "time=时间 date=日期 version=版本 job=职业 home=家 会议 开会 例会 站会 周会 晚会 聚会 年会 机会 会员 费用 信用卡 应用 \
        备用 作用 功能 性能 项目 公司 学校 大学 小学 中学 数学 化学 科学 小说 说明 开发 打印机 重要 主要 要求 对象 行为 所有 \
        有限 新闻 首都 都市 当地 将来 想法 爱情 可爱 住址 住房 截止 预算 房租 生日 服务器 数据库 端口 模式 手机 car=车=汽车 \
        米饭 面条 meat=肉 海鲜 花生 夜班 晚班"),
    (TermKind::State, "switch", "enabled=开启=启用=打开 disabled=关闭=禁用=停用"),
    (TermKind::State, "marriage", "single=单身 married=已婚"),
    (TermKind::State, "diet", "vegetarian=素食者=素食主义者=吃素"),
    (TermKind::State, "shade", "dark=深色=暗色 light=浅色=亮色"),
    (TermKind::State, "length", "short=简短=简洁 long=详细"),
    (TermKind::State, "colour", "红色 蓝色 绿色 黄色 黑色 白色 紫色 灰色 粉色 橙色"),
    (TermKind::Choice, "drink", "咖啡 茶 啤酒 果汁"),
    (TermKind::Choice, "transport", "地铁 公交=公交车 火车"),
    (TermKind::Name, "language", "中文=汉语 英语=英文 法语 日语 德语 韩语 俄语 西班牙语 粤语"),
    (TermKind::Day, "past", "昨天 前天 上周 上个月 上星期 去年 前年"),
    (TermKind::Day, "near", "今天 今晚 这周 本周 这个月 这周末 这个周末"),
    (TermKind::Day, "coming", "明天 后天 下周 下个月 下星期 明年"),
    (TermKind::Day, "weekday", "周末 工作日"),
    (TermKind::Frequency, "rate", "daily=每天=每日 weekly=每周 monthly=每月=每个月 yearly=每年"),
    (TermKind::Frequency, "part", "morning=早上=上午=早晨 noon=中午 afternoon=下午 evening=晚上 summer=夏天 winter=冬天"),
];

/// What may follow a number: its kind and class, and the words.
#[rustfmt::skip]
pub(super) const UNITS: &[(TermKind, &str, &str)] = &[
    (TermKind::Amount, "duration", "分钟 个小时 小时 个月 个星期 秒 天 周 年"),
    (TermKind::Amount, "money", "美元 欧元 块钱 元 块"),
    (TermKind::Amount, "mass", "公斤 毫克 斤 克"),
    (TermKind::Amount, "length", "公里 厘米 米"),
    (TermKind::Amount, "", "岁"),
    (TermKind::Amount, "rank", "楼 层 年级"),
    (TermKind::Day, "date", "月份 月 号 日"),
    (TermKind::Amount, "count", "个 只 条 台 辆 名 位 杯 次 本 家 间 套 人"),
];

pub(super) const WEEK: [&str; 3] = ["星期", "礼拜", "周"];

/// Common nouns for places, which are not names.
#[rustfmt::skip]
pub(super) const COMMON_PLACES: &[&str] = &[
    "市中心", "市区", "城里", "老城区", "农村", "学校", "大学", "酒店", "宾馆", "医院", "工厂", "银行", "咖啡馆", "图书馆",
    "楼上", "楼下", "海边", "山上", "国外",
];

/// Endings that show a word is not a name, such as those for "near" or for a department.
pub(super) const COMMON_ENDINGS: [&str; 8] =
    ["附近", "旁边", "对面", "一带", "部", "部门", "组", "团队"];

/// What one opens with 开, rather than drives.
pub(super) const BUSINESSES: [char; 5] = ['店', '厂', '馆', '课', '铺'];

/// Common surnames and name prefixes.
pub(super) const SURNAMES: &str = "小老阿王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐韩";

/// Openings after which nothing in the message is the user's own claim.
pub(super) const MAKE_BELIEVE: [&str; 6] = ["假设", "假装", "想象", "扮演", "翻译", "请翻译"];
