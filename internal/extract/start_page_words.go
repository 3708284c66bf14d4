package extract

import (
	"slices"
	"strings"
)

// phrases are in lower case. Each also matches a longer word that begins with it.
type phrases []string

// splitRows splits rows of phrases at each "|".
func splitRows(rows ...string) phrases { return strings.Split(strings.Join(rows, "|"), "|") }

// closedPhrases say by themselves that a site is closed, or that its server has no site yet.
var closedPhrases = slices.Concat(unavailable, splitRows(
	"site maintenance|under renovation|maintenance in progress|maintenance ongoing|undergoing maintenance|due to maintenance|maintenance page|maintenance notice",
	"site is down|site is offline|site offline|currently offline|temporarily offline|temporarily down|site unavailable|website unavailable|currently unavailable|service is unavailable",
	"comming soon|launching soon|we'll be back|site is under development|site suspended|service suspended|been suspended|account suspended|site blocked|site is blocked|access blocked",
	"domain is for sale|domain may be for sale|domain for sale|domain is parked|domain parking|parked domain|domain reserved|domain has expired",
	"welcome to nginx|welcome to openresty|apache2 ubuntu default|apache2 debian default|iis windows server|default web site page",
	"establishing a database connection|internal server error|bad gateway|gateway timeout|error 500|error 502|error 503|503 error",
	"暂停访问|暫停服務|暂停服务|站点已暂停|网站已关闭|停机维护|系統維護|網站維護|系统升级|正在升级|正在建设|建設中|即将上线|即將上線|敬請期待|服务器忙|服务器繁忙|被封禁|非法请求|列入黑名单",
	"没有找到站点|站点创建成功|域名已过期|域名到期|域名停靠|域名出售|未备案",
	"メンテナンス中|メンテナンスを実施|メンテナンスを行って|一時的にご利用|近日公開|점검 중|점검중|서비스 점검|시스템 점검|서버 점검|정비중",
	"wartungsmodus|wegen wartungsarbeiten|vorübergehend nicht|gleich wieder da|bald wieder da|bald zurück|zugriff verweigert|seite im aufbau|wird gerade überarbeitet|hier entsteht|service nicht verfügbar",
	"site en maintenance|est en maintenance|sommes en maintenance|maintenance en cours|site en construction|est en construction|temporairement indisponible|momentanément indisponible|bientôt de retour|bientôt disponible|accès refusé",
	"sitio en mantenimiento|estamos en mantenimiento|modo de mantenimiento|sitio en construcci|web en construcci|página en construcci|estamos en construcci|volvemos pronto|volveremos pronto|sitio suspendido|acceso denegado",
	"site em manutenção|está em manutenção|estamos em manutenção|site em construção|página em construção|está em construção|novo site em breve|em breve o novo site|voltamos em breve|voltaremos em breve|acesso negado",
	"sito in manutenzione|è in manutenzione|manutenzione in corso|sito in costruzione|torneremo presto|accesso negato|onderhoudsmodus|tijdelijk in onderhoud|website in aanbouw|tijdelijk niet beschikbaar|zo terug",
	"технические работы|технічні роботи|технический перерыв|сайт в разработке|сайт на реконструкции|временно недоступен|тимчасово недоступний|доступ запрещ|przerwa techniczna|prace techniczne|strona w budowie",
	"bakımdayız|bakım modu|bakım çalışması|yapım aşamasında|sedang dalam pemeliharaan|sedang dalam perbaikan|đang bảo trì|ปิดปรับปรุง|อยู่ระหว่างปรับปรุง|تحت الصيانة|قيد الصيانة|قيد الإنشاء",
	"karbantartás alatt|în mentenanță|în construcție|υπό κατασκευή|probíhá údržba",
))

// troublePhrases name what may be wrong with a site. A real page has them too, such as that of a repair shop.
var troublePhrases = splitRows(
	"maintenance|upgrad|improvements|offline|unavailable|not available|downtime|outage|went wrong|technical difficult|technical issue",
	"suspended|expired|disabled|forbidden|denied|blocked|rejected|captcha|too many requests|request id|incident|it works",
	"维护|維護|暂停|无法访问|繁忙|拦截|封禁|メンテナンス|準備中|점검",
	"wartung|nicht erreichbar|nicht verfügbar|gesperrt|indisponible|mantenimiento|no disponible|suspendid|bloquead|manutenç|indisponível|manutenzione|non disponibile",
	"en maintenance|en construction|en mantenimiento|en construcción|próximamente|muy pronto|em manutenção|em construção|in manutenzione|in costruzione",
	"onderhoud|niet beschikbaar|vedligehold|vedlikehold|underhåll|huoltokatko|hooldus|karbantartás|održavanj|одржавањ|údržb|niedostępn|недоступ|заблокирован|bakım|pemeliharaan|diblokir|bảo trì",
)

// courtesyPhrases are what a notice adds to that: an apology, a promise to return or a request to wait.
var courtesyPhrases = splitRows(
	"sorry|apolog|inconvenience|patience|bear with|hang tight|stay tuned|oops|try again|check back|come back|be back|back online|back in a|back up and",
	"temporar|shortly|a few minutes|a moment|please wait|in the meantime",
	"抱歉|不便|谅解|見諒|稍后|稍後|稍候|暂时|暫時|恢复|恢復|申し訳|ご不便|ご迷惑|しばらく|죄송|불편|잠시|일시적",
	"entschuldig|geduld|verständnis|vorübergehend|in kürze|später",
	"désolé|excuse|gêne|temporaire|réessayer|plus tard|revenons|revenez|disculp|lo sentimos|molestias|temporalmente|más tarde|volvemos|volveremos",
	"desculp|transtorno|mais tarde|em breve|voltamos|voltaremos|scusiamo|disagio|temporaneamente|più tardi|torniamo",
	"tijdelijk|ongemak|tillfälligt|midlertidig|desværre|beklager|strax tillbaka|snart tilbage|snart tilbake|tilapäisesti|pahoittel|vaband|elnézés|hamarosan|kasnije|касније|przepraszamy|chwilowo|omlouváme|dočasně",
	"извин|неудобств|временно|позже|вибач|özür|geçici|daha sonra|mohon maaf|sementara|xin lỗi|tạm thời|ขออภัย|نعتذر|مؤقت|असुविधा|συγγνώμη|προσωρινά",
)

// noticeMarkup is what a notice's files and classes are called, whatever language it speaks.
var noticeMarkup = splitRows("maintenance|coming soon|comingsoon|under construction|underconstruction|countdown")
