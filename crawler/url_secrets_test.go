package crawler

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/text/encoding/unicode"

	st "botaudit/internal/sitetest"
	"botaudit/site"
)

func TestASecretInTheStartURLGetsInAndIsNotRecorded(t *testing.T) {
	t.Parallel()
	const secret = "Zq7SecretZq7"
	other := st.Serve(t, st.Routes{"/away": blank})
	server := st.Serve(t, st.Routes{"*": generated(func(r *http.Request) st.Reply {
		switch {
		case r.FormValue("x-vercel-protection-bypass") != secret || r.Header.Get("X-Vercel-Protection-Bypass") != secret:
			return st.Status(http.StatusUnauthorized)
		case r.URL.Path == "/robots.txt":
			return st.Status(http.StatusNotFound)
		case r.URL.Path == "/sitemap.xml":
			var packed bytes.Buffer
			w := gzip.NewWriter(&packed)
			_, _ = fmt.Fprintf(w, "http://%s/utf-16?%s\n", r.Host, r.URL.RawQuery)
			_ = w.Close()
			return st.Text(packed.String())
		case r.URL.Path == "/utf-16":
			page, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(st.Links("/linked?" + r.URL.RawQuery))
			return st.Text(page)
		case r.URL.Path == "/old":
			return st.Redirect("/new?" + r.URL.RawQuery)
		}
		echo := "?" + r.URL.RawQuery
		return st.Page(`<link rel="canonical" href="`+echo+`">`, st.Links("/old"+echo, "/logout", other.URL+"/away"+echo))
	})})
	var saved string
	r := run(t, server.URL+"/?x-vercel-protection-bypass="+secret, func(s *site.Settings, o *Options) {
		s.AllowHosts = []string{other.URL}
		o.Save = func(b site.Batch) error { saved += fmt.Sprintf("%+v", b); return nil }
	})
	assert.Equal(t, []string{"/", "/away", "/linked", "/new", "/old", "/utf-16"}, r.requested())
	assert.True(t, r.page("/new").HasContent())
	assert.NotContains(t, fmt.Sprint(saved, r.crawl.Settings, other.Log()), secret)
}
