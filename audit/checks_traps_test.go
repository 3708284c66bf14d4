package audit_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit/edit"
	"botaudit/audit/lang"
	"botaudit/internal/sitetest"
)

var trapPairs = []pair{
	{"crawl-trap /a/x/x/x/", routes{"/": linking("/a/"), "*": sitetest.SamePage("", sitetest.Links("x/"))}, routes{"*": linking("/a/x/")}, nil},
}

// filtering is a listing that links to itself with each value of each parameter.
func filtering(names ...string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hrefs := []string{"?page=2", "?items=50"}
		for _, name := range names {
			query := r.URL.Query()
			for i := range 150 {
				query.Set(name, fmt.Sprint(i))
				hrefs = append(hrefs, "?"+query.Encode())
			}
		}
		linking(hrefs...).ServeHTTP(w, r)
	})
}

func TestAFilterIsOneFindingWithRulesThatCloseIt(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		home  []string
		names []string
		rules string
	}{
		"one listing":           {[]string{"/shop"}, []string{"color", "size"}, "Disallow: /shop?*color=  Disallow: /shop?*size="},
		"several listings":      {[]string{"/c/1", "/c/2"}, []string{"color", "size"}, "Disallow: /c/*?*color=  Disallow: /c/*?*size="},
		"a linked filter page":  {[]string{"/shop?cat=1"}, []string{"cat", "size"}, "Disallow: /shop?*size="},
		"a name within another": {[]string{"/shop", "/shop?m=1"}, []string{"m", "s"}, "Disallow: /shop?*&m=  Disallow: /shop?*&s="},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := serve(t, routes{"/robots.txt": text(""), "/sitemap.xml": status(404), "/": linking(c.home...), "*": filtering(c.names...)})
			a := f.audit()
			assert.True(t, a.Summary.Complete())
			assert.Len(t, found(a, "crawl-trap"), 1)
			trap := first(t, a, "crawl-trap")
			assert.Contains(t, trap.Message(lang.English), strings.Join(c.names, ", "))
			assert.Equal(t, c.rules, trap.Evidence)
			assert.Contains(t, trap.Fix(lang.English), strings.ReplaceAll(c.rules, "  ", "\n"))
			assert.Contains(t, english(a.Unchecked()), "an unknown number")
		})
	}
}

func TestTheEditForFiltersInThePathClosesThemForEachBot(t *testing.T) {
	t.Parallel()
	shop := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var color, size int
		_, _ = fmt.Sscanf(r.URL.Path, "/shop/color/%d/size/%d", &color, &size)
		var hrefs []string
		for i := range 200 {
			hrefs = append(hrefs, fmt.Sprintf("/shop/color/%d/size/%d", i, size), fmt.Sprintf("/shop/color/%d/size/%d", color, i))
		}
		w.Header().Set("X-Robots-Tag", "noindex")
		linking(hrefs...).ServeHTTP(w, r)
	})
	body := "User-agent: *\nDisallow: /a\n\nUser-agent: bingbot\nDisallow: /a\n"
	f := serve(t, routes{"/robots.txt": text(body), "/sitemap.xml": status(404), "/": linking("/shop"), "*": shop})
	trap := first(t, f.audit(bots("googlebot", "bingbot")), "crawl-trap")
	assert.Contains(t, trap.Message(lang.English), "/color/, /size/")
	require.True(t, trap.Edit.Offered(), trap.Fix(lang.English))
	rules := "Disallow: /shop*/color/\nDisallow: /shop*/size/\nDisallow: /a\n"
	assert.Equal(t, "User-agent: *\n"+rules+"\nUser-agent: bingbot\n"+rules, edit.Apply(trap.Edit.File, trap.Edit))
}

func TestEachTrapIsOneFinding(t *testing.T) {
	t.Parallel()
	a := serve(t, routes{"/": linking("/a/", "/b/"), "/robots.txt": text(""), "*": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sitetest.SamePage("", r.URL.Path[:2]+sitetest.Links("x/", "y/", "z/")).ServeHTTP(w, r)
	})}).audit()
	assert.Equal(t, []string{"crawl-trap /a/x/x/x/", "crawl-trap /b/x/x/x/"}, found(a, "crawl-trap"))
}

func TestSkippedActionsAreNamed(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/robots.txt": disallow("/x/"), "/": linking("/x/logout", "/x/cart/"), "/x/cart/": plain})
	assert.Contains(t, english(f.audit(probing).Unchecked()), "1 URL looks like an action, such as logging out or deleting, and was not requested: "+f.URL+"/x/logout")
}

func TestARenderedPagesSkippedActionsAreNamed(t *testing.T) {
	f := serve(t, routes{"/a": headed(script(`fetch("/api/logout"); fetch("/p/3/delete")`))})
	a := f.audit(rendering)
	assert.Empty(t, append(f.Requests("/api/logout"), f.Requests("/p/3/delete")...))
	assert.Contains(t, english(a.Unchecked()), "were not requested: "+f.URL+"/api/logout, "+f.URL+"/p/3/delete")
	assert.Equal(t, 2, a.Coverage().URLs)
}

func TestAnEndlessParameterIsNamedWithARuleButNoEdit(t *testing.T) {
	t.Parallel()
	list := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.FormValue("page"))
		sitetest.SamePage("", fmt.Sprint("Page ", n, sitetest.Links(fmt.Sprint("?page=", n+1)))).ServeHTTP(w, r)
	})
	f := serve(t, routes{"/robots.txt": text(""), "/sitemap.xml": status(404), "/": linking("/news"), "*": list})
	a := f.audit()
	assert.Empty(t, a.Summary.Reasons())
	assert.Equal(t, []string{"crawl-trap /news"}, found(a, "crawl-trap"))
	trap := first(t, a, "crawl-trap")
	assert.Contains(t, trap.Message(lang.English), "the parameter page")
	assert.Contains(t, trap.Fix(lang.English), "\nDisallow: /news?page=")
	assert.Nil(t, trap.Edit)

	f.Change(routes{"/sitemap.xml": sitemap("/news?page=2")})
	assert.NotContains(t, first(t, f.audit(), "crawl-trap").Fix(lang.English), "Disallow:")
}
