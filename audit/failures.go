package audit

import (
	"regexp"
	"slices"
	"strings"

	"botaudit/audit/lang"
)

// A crawl stores why a request or a sitemap failed in English, often in the words of the system or of a library.
// Each of these gives the Chinese for the failures that contain its key. The first that matches counts.
var failuresInChinese = []struct{ key, words string }{
	{"was not sent", "网页依赖一个未被发出的请求（如 POST）"},
	{"without a usable location", "重定向没有可用的 Location"},
	{"no such host", "找不到该域名"}, {"dns:", "域名解析失败"},
	{"did not settle", "网页未能在限定时间内加载完毕"}, {"browser", "浏览器未能打开该网页"}, {"not loaded", "网页所需的文件未能加载"},
	{"timed out", "请求超时"}, {"timeout", "请求超时"}, {"deadline exceeded", "请求超时"},
	{"refused", "连接被拒绝"}, {"reset", "连接被重置"},
	{"robots.txt is unreachable", "无法获取其 robots.txt"}, {"unreachable", "无法连接到主机"}, {"no route", "无法连接到主机"},
	{"connection closed", "响应尚未完成，连接就已关闭"}, {"broken pipe", "响应尚未完成，连接就已关闭"},
	{"certificate has expired", "证书已过期或尚未生效"}, {"certificate", "证书无效或不受信任"}, {"tls", "无法建立加密连接"}, {"https client", "无法建立加密连接"},
	{"too many redirects", "重定向次数过多"}, {"proxy", "代理服务器出错"},
	{"not under the folder", "不在该目录的基础网址之下"}, {"another server", "主机的规则将该网址转交给其他服务器"},
	{"gzip", "压缩数据已损坏"}, {"flate", "压缩数据已损坏"}, {"malformed", "响应格式有误"},
	{"file is empty", "文件为空"}, {"is a web page", "该文件是一个网页"}, {"neither xml", "该文件既不是 XML，也不是网址列表"},
	{"has no <urlset>", "文件中没有 <urlset> 或 <sitemapindex>"}, {"file ends before", "文件提前结束"},
}

var (
	onlyStatus    = regexp.MustCompile(`^HTTP \d+\b`)
	atSitemapLine = regexp.MustCompile(`(?s)^line (\d+): (.*)`)
	// Evidence may have a redirect's target before the failure, and what was expected or what others got after it.
	aroundFailure = regexp.MustCompile(`(?s)^(→ \S+ ?)?(.*?)( ?[|≠] .*)?$`)
)

// WordFailure words a stored status or failure, such as "HTTP 503" or "connection refused".
func WordFailure(failure string) lang.Text { return lang.Verbatim(failure, failureInChinese(failure)) }

func failureInChinese(failure string) string {
	if parts := atSitemapLine.FindStringSubmatch(failure); parts != nil {
		switch detail := parts[2]; {
		case strings.HasPrefix(detail, `"`): // the entry itself
			return "第 " + parts[1] + " 行：" + detail
		case strings.HasSuffix(detail, "has no <loc>"):
			return "第 " + parts[1] + " 行：条目缺少 <loc>"
		case strings.HasPrefix(detail, "the file ends"):
			return "第 " + parts[1] + " 行：文件提前结束"
		}
		return "第 " + parts[1] + " 行：XML 或其中的条目有误"
	}
	status := onlyStatus.FindString(failure)
	if status == failure {
		return failure
	}
	lower := strings.ToLower(failure)
	for _, known := range failuresInChinese {
		if strings.Contains(lower, known.key) {
			return strings.TrimSpace(status + " " + known.words)
		}
	}
	return strings.TrimSpace(status + " 请求未能完成")
}

// failureChecks are those whose evidence is a stored failure. Any other evidence is the site's own text, and stays as it is.
var failureChecks = []string{
	"broken-link", "bot-refused", "auditor-refused", "robots-unreachable", "sitemap-invalid", "redirect-missing", "redirect-to-broken",
}

var evidenceInChinese = strings.NewReplacer(
	"| browser: ", "| 浏览器：", ": OK", "：正常", "| log: ", "| 日志：", " (verified)", "（已验证）", " (claimed)", "（未验证）",
	"last hit ", "最近访问：", "no hit since ", "此后没有访问：", "no hit from ", "此期间没有访问：", " to ", " 至 ",
)

// EvidenceIn gives the evidence with the audit's own words, and any failure, in a language.
func (f *Finding) EvidenceIn(l Language) string {
	switch {
	case l.IsChinese() && slices.Contains(failureChecks, f.Check.ID):
		parts := aroundFailure.FindStringSubmatch(f.Evidence)
		return parts[1] + failureInChinese(parts[2]) + evidenceInChinese.Replace(parts[3])
	case l.IsChinese() && slices.Contains(logChecks, f.Check):
		hit, _, _ := strings.Cut(f.Evidence, " | ") // a rule of robots.txt may follow
		return evidenceInChinese.Replace(hit) + f.Evidence[len(hit):]
	}
	return f.Evidence
}
