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

func TestASmallSiteThatCatchesAllIsComplete(t *testing.T) {
	t.Parallel()
	for name, doc := range map[string]string{
		"a card":             card,
		"a link-in-bio page": `<title>@kit</title><h1>Kit</h1><p>New album coming soon!</p>` + social + script("track()"),
		"a landing page":     `<title>Acme</title>` + described + `<h1>Better kettles</h1><form><input type=email><button>Join</button></form>`,
		"a canonical":        `<title>Poem</title>` + canonical("/") + `<h1>Poem</h1><p>An old pond. A frog jumps in.`,
		"a contact in text":  `<title>Dr Roy</title><h1>Dr Roy, dentist</h1><p>Call +44 20 7946 0000`,
		"a gardener":         `<title>Green Ltd</title><h1>Green Ltd</h1><p>Garden maintenance</p><a href="tel:+442079460000">Call</a>`,
		"Chinese":            `<title>李明</title><h1>李明</h1><p>独立摄影师，常驻杭州。邮箱 li@example.com`,
		"German":             `<title>Café Ost</title><h1>Café Ost</h1><p>Täglich von 9 bis 18 Uhr</p>` + social,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := (&fixture{Site: sitetest.Serve(t, catchingAll(small(doc))), t: t}).audit(mustIndex("/"))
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
	for name, pages := range map[string]routes{
		"an apology":             catchingAll(small(described + `<h1>Acme</h1><p>Sorry, we are polishing things.</p>` + social)),
		"news of its own":        catchingAll(small(`<title>Acme</title>` + described + `<h1>Taking a break</h1>` + social)),
		"the site's state":       catchingAll(small(vague + `<p>We are making things better.`)),
		"news as its title":      catchingAll(small(`<title>Pardon our dust</title><h1>Pardon our dust</h1>` + social)),
		"a teaser":               catchingAll(small(described + `<h1>Acme</h1><p>Our new website is coming soon.</p>` + social)),
		"one word":               catchingAll(small(described + `<h1>Maintenance</h1>` + social)),
		"Chinese":                catchingAll(small(described + `<p>给您带来不便，请稍后再试</p>` + social)),
		"Russian":                catchingAll(small(described + `<h1>Технические работы</h1>` + social)),
		"German, with 404s":      {"/": small(`<h1>Wir sind gleich wieder da</h1>`)},
		"a long notice":          catchingAll(small(`<h1>Acme</h1>` + paragraphs + `<p>We apologise. Please try again.`)),
		"a server's own page":    catchingAll(small(`<h1>Welcome to nginx!</h1>` + paragraphs + social)),
		"nothing to go by":       catchingAll(small(`<title>Matengenezo</title><h1>Matengenezo</h1><p>Tutarudi hivi karibuni.`)),
		"a link to a status":     catchingAll(small(vague + `<a href="https://status.example.com/">More</a>`)),
		"Retry-After":            catchingAll(small(vague).With("Retry-After", "600")),
		"a refresh":              catchingAll(small(`<meta http-equiv="refresh" content="30">` + vague)),
		"a noindex":              catchingAll(small(sitetest.Meta("noindex") + vague)),
		"a menu that leads back": catchingAll(small(vague + sitetest.Links("/shop", "/about", "/blog"))),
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
