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
	profiles  = social + `<a href="https://photos.example/mara">Photos</a>`
	card      = `<title>Mara Lind</title><h1>Mara Lind</h1><p>Potter in Leeds</p><a href="mailto:mara@example.com">Write</a>`
)

func TestAOnePageSiteThatCatchesAllIsComplete(t *testing.T) {
	t.Parallel()
	listed := catchingAll(small(card))
	listed["/sitemap.xml"] = sitetest.Sitemap("/")
	long := catchingAll(small(article))
	long["/sitemap.xml"] = small(article)
	for name, pages := range map[string]routes{
		"a long page, also at /sitemap.xml":   long,
		"a card that its sitemap lists alone": listed,
		"a card that links to its profiles":   catchingAll(small(card + profiles)),
		"a gardener's page":                   catchingAll(small(`<h1>Garden maintenance</h1><img src=//img.example/maintenance.png>` + article[:len(article)/3])),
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
	hiding := catchingAll(small(article))
	hiding["/robots.txt"] = text("Sitemap: {origin}/pages.xml")
	for name, pages := range map[string]routes{
		"in place of a named sitemap":    hiding,
		"in words of its own":            catchingAll(small(vague)),
		"shaped like a card":             catchingAll(small(`<title>青山茶业</title><h1>青山茶业</h1><p>全新改版，不日归来。<p>电话：021-6234 5678`)),
		"listed, but closed":             listed,
		"profiles, and an apology":       catchingAll(small(card + profiles + `<p>Sorry!`)),
		"profiles, and a countdown":      catchingAll(small(card + profiles + `<div class="count-box countdown"></div>`)),
		"profiles, and a sign-up":        catchingAll(small(card + profiles + `<input type="email">`)),
		"two links to one site":          catchingAll(small(vague + `<a href="https://www.social.example/kettles">More</a><img src="https://photos.example/a.png">`)),
		"a trouble and an apology":       {"/": small(`<h1>Acme</h1>` + paragraphs + `<p>The shop is offline. Thanks for your patience.`)},
		"a title that is a trouble":      {"/": small(`<title>Wartungsarbeiten | Acme</title>` + paragraphs)},
		"a long page, titled as closed":  {"/": small(`<title>Acme: under construction</title>` + article + article)},
		"a longer one, made as a notice": catchingAll(small(`<body class="maintenance">` + paragraphs)),
		"German, with 404s":              {"/": small(`<h1>Wir sind gleich wieder da</h1>`)},
		"a long notice":                  catchingAll(small(`<h1>Acme</h1>` + paragraphs + `<p>We apologise. Please try again.`)),
		"a server's own page":            catchingAll(small(`<h1>Welcome to nginx!</h1>` + paragraphs + social)),
		"Retry-After":                    catchingAll(small(vague+paragraphs).With("Retry-After", "600")),
		"a menu that leads back":         catchingAll(small(vague + paragraphs + sitetest.Links("/shop", "/about", "/blog"))),
		"a sitemap":                      shop(small(vague), nil),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			assert.Equal(t, string(site.StandInPage), (&fixture{Site: sitetest.Serve(t, pages), t: t}).audit().Summary.Reasons())
		})
	}
}

func TestAOnePageSiteMayUseTheWordsOfANotice(t *testing.T) {
	t.Parallel()
	paragraphs := article[:len(article)/3]
	for _, doc := range []string{
		`<title>Garden maintenance | Acme</title><h2>Maintenance</h2><p>Upgrades and improvements.`,
		`<title>Acme, expertos en construcción</title>` + paragraphs,
		`<title>青山电梯</title><h1>电梯维护与保养</h1>`,
		`<h1>Acme</h1>` + paragraphs + `<p>Our app is coming soon.`,
		`<h1>Acme</h1><p>Sorry, no dogs. Come back any time.`,
	} {
		a := (&fixture{Site: sitetest.Serve(t, routes{"/": small(doc)}), t: t}).audit()
		assert.Empty(t, a.Summary.Reasons(), "%.60s", doc)
	}
}

func TestACardInPlaceOfLastNightsPagesIsIncomplete(t *testing.T) {
	t.Parallel()
	f := &fixture{Site: sitetest.Serve(t, routes{"/": linking("/a", "/b", "/c"), "*": plain}), t: t}
	assert.True(t, f.audit().Complete())
	f.Change(catchingAll(small(card + profiles)))
	f.Change(routes{"/": small(card + profiles)})
	assert.Equal(t, string(site.StandInPage), f.audit().Summary.Reasons())
}
