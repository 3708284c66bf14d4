package audit

import (
	"net/http"
	"slices"
	"strings"

	"botaudit/site"
)

// reason is why Search Console lists a URL in its page indexing report.
type reason uint8

const (
	reasonOther reason = iota // such as "Crawled - currently not indexed", which no request can test
	reasonIndexedThoughBlocked
	reasonBlocked
	reasonNoindex
	reasonSoft404
	reasonNotFound
	reasonServerError
	reasonUnauthorized
	reasonForbidden
	reasonOther4xx
	reasonRedirectError
	reasonRedirect
	reasonOtherCanonical
	reasonDuplicate
	reasonAlternate
)

// reasonWords recognises the reasons by words in their labels, since those are translated and reworded. The first match counts.
var reasonWords = []struct {
	reason reason
	anyOf  []string
}{
	{reasonNoindex, []string{"noindex"}},
	{reasonBlocked, []string{"robots.txt"}},
	{reasonSoft404, []string{"soft404", "软404", "轉址式404", "ソフト404"}},
	{reasonNotFound, []string{"404"}},
	{reasonServerError, []string{"5xx"}},
	{reasonUnauthorized, []string{"401"}},
	{reasonForbidden, []string{"403"}},
	{reasonOther4xx, []string{"4xx"}},
	{reasonRedirectError, []string{"redirecterror", "重定向错误", "重新導向錯誤"}},
	{reasonRedirect, []string{"withredirect", "自动重定向", "會重新導向"}},
	{reasonOtherCanonical, []string{"differentcanonical", "google选择", "google所选"}},
	{reasonDuplicate, []string{"withoutuserselected", "用户未选定"}},
	{reasonAlternate, []string{"alternatepage", "alternativepage", "备用网页"}},
}

// indexedWords tell "Indexed, though blocked by robots.txt" from "Blocked by robots.txt".
var indexedWords = []string{"index", "indeks", "indiz", "indic", "индекс", "索引", "インデックス", "색인"}

var labelJoiners = strings.NewReplacer(" ", "", "\u00a0", "", "-", "", "‑", "")

func parseReason(label string) reason {
	label = labelJoiners.Replace(strings.ToLower(label))
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(label, word) })
	}
	for _, known := range reasonWords {
		if !has(known.anyOf...) {
			continue
		}
		if known.reason == reasonBlocked && has(indexedWords...) {
			return reasonIndexedThoughBlocked
		}
		return known.reason
	}
	return reasonOther
}

// Truth says whether Search Console's reason for a URL is still true.
type Truth uint8

// The values.
const (
	CannotTell Truth = iota
	StillTrue
	NoLongerTrue
)

func truthOf(holds bool) Truth {
	if holds {
		return StillTrue
	}
	return NoLongerTrue
}

// isReasonTrue says whether Google's reason is true of what the bot gets today. Like Google, it goes by the end of any redirects.
func (v *view) isReasonTrue(why reason, r route, bot int) Truth {
	switch {
	case why == reasonOther:
		return CannotTell
	case why == reasonBlocked, why == reasonIndexedThoughBlocked:
		return v.isStillBlocked(r, bot)
	case why == reasonRedirect && r.redirects() > 0, why == reasonRedirectError && r.end == 0:
		return StillTrue
	case r.end == 0, r.state == URLOnly:
		return CannotTell
	case why == reasonUnauthorized, why == reasonForbidden, why == reasonOther4xx:
		return v.isStillRefused(why, r, bot)
	case r.isUnchecked():
		return CannotTell
	case why == reasonServerError:
		return truthOf(r.answer.Status >= http.StatusInternalServerError)
	case r.answer.Failed():
		return CannotTell
	}
	switch why {
	case reasonNoindex:
		if r.state != Noindex && r.isUnrenderedShell() {
			return CannotTell
		}
		return truthOf(r.state == Noindex)
	case reasonNotFound:
		return truthOf(isGone(r.answer))
	case reasonRedirect, reasonRedirectError:
		return NoLongerTrue
	case reasonAlternate:
		return truthOf(r.redirects() == 0 && r.state == Canonicalized)
	default:
		return v.isContentReasonTrue(why, r, bot)
	}
}

func (v *view) isStillBlocked(r route, bot int) Truth {
	if r.state != URLOnly && r.end != 0 && !v.Allowed(r.end).Has(bot) {
		return CannotTell
	}
	return truthOf(r.state == URLOnly)
}

// isStillRefused cannot tell where the answer may depend on who asks: the real Googlebot has other addresses, and no login.
func (v *view) isStillRefused(why reason, r route, bot int) Truth {
	switch {
	case v.singledOut[r.end].Has(bot), r.answer.Barrier != site.NoBarrier, r.answer.Failed():
		return CannotTell
	case why == reasonFor4xx(r.answer.Status):
		return StillTrue
	case r.isUnchecked(), v.HadCredentials(), v.Run.Settings.UserAgent != "":
		return CannotTell
	}
	return NoLongerTrue
}

// reasonFor4xx returns the reason under which Search Console lists a status, if that is one of the three for refusals.
func reasonFor4xx(status int) reason {
	switch {
	case status == http.StatusUnauthorized:
		return reasonUnauthorized
	case status == http.StatusForbidden:
		return reasonForbidden
	case status/100 != 4, status == http.StatusNotFound, status == http.StatusGone, status == http.StatusTooManyRequests:
		return reasonOther
	}
	return reasonOther4xx
}

// isContentReasonTrue is for soft 404s and duplicates. Those are Google's own judgement, so a page that looks fine proves nothing.
func (v *view) isContentReasonTrue(why reason, r route, bot int) Truth {
	switch {
	case r.isSoft404() && why == reasonSoft404:
		return StillTrue
	case r.isSoft404():
		return CannotTell
	case r.state == Noindex, r.state == Failing:
		return NoLongerTrue
	case r.redirects() > 0 && (why != reasonSoft404 || !v.isHomePage(r.end, bot)):
		return NoLongerTrue
	}
	if _, canonicals := v.Target(r.answer, site.Canonical, bot); why == reasonDuplicate && canonicals == 1 {
		return NoLongerTrue
	}
	return CannotTell
}

// isFixed takes a reason that is no longer true, and reports whether no other fault has taken its place.
func isFixed(why reason, r route) bool {
	switch {
	case r.end == 0, r.isUnchecked(), r.answer.Failed(), r.isSoft404():
		return false
	case r.state == Indexable:
		return !r.isUnrenderedShell()
	}
	// These reasons are also resolved by a page that is now properly gone, noindex or canonicalized.
	return slices.Contains([]reason{reasonIndexedThoughBlocked, reasonSoft404, reasonServerError, reasonRedirectError, reasonDuplicate, reasonOtherCanonical}, why)
}
