package audit_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"botaudit/internal/sitetest"
	"botaudit/site"
)

func catchingAll(page sitetest.Reply) routes { return routes{"*": page, sitetest.MadeUp: page} }

func small(doc string) sitetest.Reply {
	return text(doc).With("Content-Type", "text/html; charset=utf-8")
}

const (
	described = `<meta name="description" content="Acme makes kettles.">`
	social    = `<a href="https://social.example/acme">Follow us</a>`
	card      = `<title>Mara Lind</title><h1>Mara Lind</h1><p>Potter in Leeds</p><a href="mailto:mara@example.com">Write</a>`
)

func TestAOnePageSiteThatCatchesAllIsComplete(t *testing.T) {
	t.Parallel()
	listed := catchingAll(small(card))
	listed["/sitemap.xml"] = sitetest.Sitemap("/")
	for name, pages := range map[string]routes{
		"a card that its sitemap lists alone": listed,
		"a longer page with one apology":      catchingAll(small(`<h1>Acme</h1>` + article[:len(article)/3] + `<p>Sorry, no dogs.`)),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := (&fixture{Site: sitetest.Serve(t, pages), t: t}).audit(mustIndex("/"))
			assert.Empty(t, a.Summary.Reasons())
			assert.Empty(t, found(a, "must-index-violated"))
			assert.Contains(t, english(a.Unchecked()), "taken for the whole site")
		})
	}
}

func TestANoticeThatCatchesAllIsIncomplete(t *testing.T) {
	t.Parallel()
	paragraphs := article[:len(article)/3]
	vague := `<title>Acme</title>` + described + `<h1>Acme</h1><p>The kettle is on.</p>` + social
	listed := catchingAll(small(`<h1>Back soon</h1>`))
	listed["/sitemap.xml"] = sitetest.Sitemap("/")
	for name, pages := range map[string]routes{
		"in words of its own":    catchingAll(small(vague)),
		"shaped like a card":     catchingAll(small(`<title>青山茶业</title><h1>青山茶业</h1><p>全新改版，不日归来。<p>电话：021-6234 5678`)),
		"listed, but closed":     listed,
		"German, with 404s":      {"/": small(`<h1>Wir sind gleich wieder da</h1>`)},
		"a long notice":          catchingAll(small(`<h1>Acme</h1>` + paragraphs + `<p>We apologise. Please try again.`)),
		"a server's own page":    catchingAll(small(`<h1>Welcome to nginx!</h1>` + paragraphs + social)),
		"Retry-After":            catchingAll(small(vague+paragraphs).With("Retry-After", "600")),
		"a menu that leads back": catchingAll(small(vague + paragraphs + sitetest.Links("/shop", "/about", "/blog"))),
		"a sitemap":              shop(small(vague), nil),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			assert.Equal(t, string(site.StandInPage), (&fixture{Site: sitetest.Serve(t, pages), t: t}).audit().Summary.Reasons())
		})
	}
}

func TestACardInPlaceOfLastNightsPagesIsIncomplete(t *testing.T) {
	t.Parallel()
	f := &fixture{Site: sitetest.Serve(t, routes{"/": linking("/a", "/b", "/c"), "*": plain}), t: t}
	assert.True(t, f.audit().Complete())
	f.Change(catchingAll(small(card)))
	f.Change(routes{"/": small(card)})
	assert.Equal(t, string(site.StandInPage), f.audit().Summary.Reasons())
}
