package extract

import "strings"

// phrases splits rows of phrases at each "|".
func phrases(rows ...string) []string { return strings.Split(strings.Join(rows, "|"), "|") }

// closedPhrases say by themselves that a site is closed, or that its server has no site yet.
var closedPhrases = phrases(
	"site maintenance|under renovation|maintenance in progress|undergoing maintenance|site is down|site is offline|temporarily offline|temporarily down",
	"account has been suspended|account suspended|domain is for sale|domain may be for sale|domain is parked|domain has expired",
	"welcome to nginx|welcome to openresty|apache2 ubuntu default|apache2 debian default|iis windows server|default web site page",
	"establishing a database connection|internal server error|bad gateway|gateway timeout",
	"暂停访问|暫停服務|暂停服务|站点已暂停|网站已关闭|停机维护|系統維護|網站維護|系统升级|正在升级|没有找到站点|站点创建成功|域名已过期|域名到期|未备案",
	"メンテナンス中|メンテナンスを実施|メンテナンスを行って|一時的にご利用|점검 중|점검중|서비스 점검|시스템 점검",
	"wartungsmodus|wegen wartungsarbeiten|vorübergehend nicht|gleich wieder da|bald wieder da|bald zurück|zugriff verweigert",
	"site en maintenance|est en maintenance|sommes en maintenance|maintenance en cours|site en construction|temporairement indisponible|momentanément indisponible|bientôt de retour|accès refusé",
	"sitio en mantenimiento|estamos en mantenimiento|modo de mantenimiento|sitio en construcción|volvemos pronto|volveremos pronto|acceso denegado",
	"site em manutenção|estamos em manutenção|site em construção|voltamos em breve|voltaremos em breve|acesso negado",
	"sito in manutenzione|sito in costruzione|torneremo presto|accesso negato|onderhoudsmodus|tijdelijk niet beschikbaar|zo terug",
	"технические работы|технічні роботи|временно недоступен|тимчасово недоступний|доступ запрещ|przerwa techniczna|prace techniczne",
	"bakımdayız|bakım modu|bakım çalışması|sedang dalam pemeliharaan|sedang dalam perbaikan|đang bảo trì|ปิดปรับปรุง|تحت الصيانة|قيد الصيانة",
)

// noticePhrases are common in notices and rare on a small site's only page: apologies, promises to return and requests to wait.
var noticePhrases = phrases(
	"sorry|apolog|inconvenience|patience|bear with|hang tight|stay tuned|oops|went wrong|try again|check back|come back|be back|back online|back in a|back up and",
	"temporar|unavailable|not available|downtime|outage|shortly|a few minutes|a moment|please wait|technical difficult|technical issue",
	"maintenance|upgrad|improvements|suspended|expired|disabled|forbidden|denied|blocked|rejected|captcha|too many requests|request id|incident|it works",
	"维护|維護|抱歉|不便|谅解|見諒|稍后|稍後|稍候|暂时|暫時|暂停|恢复|恢復|无法访问|繁忙|拦截|申し訳|ご不便|ご迷惑|しばらく|準備中|죄송|불편|잠시|일시적",
	"entschuldig|geduld|verständnis|vorübergehend|in kürze|später|nicht erreichbar|nicht verfügbar",
	"désolé|excuse|gêne|indisponible|réessayer|plus tard|revenons|revenez|disculp|lo sentimos|molestias|temporalmente|no disponible|más tarde|volvemos|volveremos",
	"desculp|transtorno|indisponível|mais tarde|voltamos|voltaremos|scusiamo|disagio|temporaneamente|non disponibile|più tardi|torniamo",
	"tijdelijk|ongemak|tillfälligt|midlertidig|strax tillbaka|snart tilbage|snart tilbake|tilapäisesti|pahoittel|przepraszamy|chwilowo|omlouváme|dočasně",
	"извин|неудобств|временно|позже|вибач|özür|geçici|daha sonra|mohon maaf|sementara|xin lỗi|tạm thời|ขออภัย|نعتذر|مؤقت|असुविधा|συγγνώμη|προσωρινά",
)
