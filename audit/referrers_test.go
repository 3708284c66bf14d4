package audit_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"botaudit/audit"
	"botaudit/internal/sitetest"
	"botaudit/site"
)

func TestReferrers(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{
		"/robots.txt": disallow("/x/"), "/": linking("/a", "/bb", "/ccc", "/x/long", "/target"), "/target": linking("/target"),
		"/a":      sitetest.Page(canonical("/target"), `<a rel="nofollow" href="/target">a</a><a href="/target">b</a>`),
		"/bb":     sitetest.Page("", `<a rel="nofollow" href="/target">a</a>`),
		"/ccc":    headed(canonical("/target")),
		"/x/long": linking("/target"),
	})
	a := f.audit(probing)
	id := func(path string) site.ID { return a.Find(f.URL + path) }
	referrers := a.Referrers(a.AllBots())
	inlinks, others := referrers.Count(id("/target"))
	assert.Equal(t, []int{3, 2}, []int{inlinks, others}, "a page's link to itself is neither")
	assert.Equal(t, inlinks, f.verdict(a, "/target", 0).Inlinks)

	referrers.Collect(func(site.ID) int { return 9 })
	all := []audit.Referrer{
		{From: id("/"), Inlink: true}, {From: id("/a"), Inlink: true}, {From: id("/bb"), Nofollow: true, Inlink: true},
		{From: id("/ccc"), Kind: site.Canonical}, {From: id("/x/long")},
	}
	assert.Equal(t, all, referrers.Of(id("/target")))
	referrers.Collect(func(site.ID) int { return 2 })
	assert.Equal(t, all[:2], referrers.Of(id("/target")))
}
