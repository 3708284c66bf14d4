package crawler

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "botaudit/internal/sitetest"
	"botaudit/site"
)

// pager links to the numbers around n, up to last.
func pager(name string, n, reach, last int) string {
	return st.Links(series(2*reach+1, func(i int) string { return fmt.Sprintf("/list?%s=%d", name, min(last, max(0, n-reach+i))) })...)
}

// story has a word of its own for each number.
func story(n int) string {
	return strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, fmt.Sprint(n)) + " "
}

// calendar links to a week each way, and to an event on some days of the last four years.
func calendar(layout string) func(*http.Request) st.Reply {
	return func(r *http.Request) st.Reply {
		day, err := time.Parse(layout, r.FormValue("date"))
		if err != nil {
			day = time.Now()
		}
		hrefs := series(15, func(i int) string { return "/list?view=day&date=" + day.AddDate(0, 0, i-7).Format(layout) })
		if age := time.Since(day).Hours() / 24; age > 0 && age < 4*365 && day.YearDay() == 100 {
			hrefs = append(hrefs, fmt.Sprint("/event/", day.Year()))
		}
		return st.SamePage("", day.Format("Monday 2 January 2006 ")+st.Links(hrefs...))
	}
}

func TestAnEndlessParameterIsNamedAndItsRealPagesAreCrawled(t *testing.T) {
	t.Parallel()
	const endless = 1 << 60
	for name, c := range map[string]struct {
		page      func(*http.Request) st.Reply
		parameter string
		real      string // the furthest page with content
		most      int
	}{
		"a pager": {func(r *http.Request) st.Reply {
			return st.SamePage("", pager("page", param(r, "page"), 5, endless))
		}, "page", "/list?page=1", 300},
		"a pager past 300 pages of items": {func(r *http.Request) st.Reply {
			n := param(r, "page")
			if n <= 300 && r.URL.Path == "/list" {
				return st.SamePage("", pager("page", n, 5, endless)+st.Links(fmt.Sprint("/item/", n)))
			}
			return st.SamePage("", pager("page", n, 5, endless))
		}, "page", "/item/300", 1500},
		"a chain past 5,200 stories": {func(r *http.Request) st.Reply {
			n := param(r, "page")
			if n > maxChain+200 {
				return st.SamePage("", pager("page", n, 1, endless))
			}
			return st.SamePage("", story(n)+pager("page", n, 1, endless))
		}, "page", "/list?page=5200", 14_000},
		"a calendar": {calendar("02.01.2006"), "date", fmt.Sprint("/event/", time.Now().Year()-3), 9000},
		"tokens": {func(r *http.Request) st.Reply {
			return st.SamePage("", r.FormValue("t")+st.Links(series(20, func(i int) string {
				return fmt.Sprintf("/list?t=%x", sha256.Sum256(fmt.Append(nil, r.FormValue("t"), i)))
			})...))
		}, "t", "/", 1000},

		"stories by id, and a page for any other": {func(r *http.Request) st.Reply {
			return st.SamePage("", pager("id", param(r, "id"), 5, 2200))
		}, "", "/list?id=2200", 2300},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := run(t, serveGenerated(t, c.page).URL)
			assert.Empty(t, r.crawl.Stops)
			assert.Contains(t, r.requested(), c.real)
			assert.Less(t, len(r.requested()), c.most)
			if c.parameter == "" {
				assert.Zero(t, r.trapped())
				return
			}
			require.Len(t, r.Traps(), 1)
			assert.Equal(t, site.EndlessParameter(r.Traps()[0].Example, c.parameter), r.Traps()[0])
		})
	}
}

func TestMadeUpValuesKeepTheirForm(t *testing.T) {
	for value, want := range map[string]string{
		"2030-01-31": "2430-01-31", "20300131": "24300131", "203001": "243001", "31.01.2030": "31.01.2430", "01%2F2030": "01%2F2430",
		"2030-W05": "2430-W05", "2030": "504002030", "-120": "-504000120", "1900000000": "14522780800", "ab12": "ab12" + madeUpSuffix,
	} {
		got, _ := madeUpValues("v", value)
		assert.Equal(t, want, got)
	}
	week, _ := madeUpValues("weekOffset", "-3")
	assert.Equal(t, "-20874", week)
}
