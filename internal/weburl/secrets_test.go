package weburl

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCutSecrets(t *testing.T) {
	for typed, want := range map[string]string{
		"a.test/?token=abc":                   "a.test/",
		"a.test?lang=en&Access_Token=a&p=2#x": "a.test?lang=en&p=2",
		"a.test/?x-vercel-protection-bypass=a&x-vercel-set-bypass-cookie=true": "a.test/",
		"a.test/s.xml?X-Amz-Date=1&X-Amz-Credential=a&X-Amz-Signature=b":       "a.test/s.xml?X-Amz-Date=1",
		"a.test/?key=Zq7hW2mPx&password=hello&sig=env:SIG":                     "a.test/",
		"a.test/?key=about-our-company&preview=true&pageToken=2&token=":        "a.test/?key=about-our-company&preview=true&pageToken=2&token=",
	} {
		assert.Equal(t, want, WithoutSecrets(typed))
	}
}

func TestScrub(t *testing.T) {
	scrubber := NewScrubber([]Secret{{"token", "Zq7/hW2+x="}, {"pw", "shop"}})
	for text, want := range map[string]string{
		`<a href="/a?token=Zq7/hW2+x=">`:                `<a href="/a">`,
		`/a?token=Zq7%2FhW2%2Bx%3D&amp;p=2`:             `/a?p=2`,
		`/a?p=2&#038;token=Zq7%2FhW2+x%3D&pw=shop#top`:  `/a?p=2#top`,
		`/in?next=%2F%3Ftoken%3DZq7%252FhW2%252Bx%253D`: `/in?next=%2F%3Ftoken%3DREDACTED`,
		`/in?next=%2F%3Fpw%3Dshop`:                      `/in?next=%2F%3Fpw%3DREDACTED`,
		`<title>Zq7/hW2+x=</title>`:                     `<title>REDACTED</title>`,
		`/a?token=Zq7%2fhW2%2bx%3d`:                     `/a`,
		`/in?next=%2f%3ftoken%3dZq7%252fhW2%252bx%253d`: `/in?next=%2f%3ftoken%3dREDACTED`,
		`<title>Zq7&#x2F;hW2&#43;x=</title>`:            `<title>REDACTED</title>`,
		`{"token": "Zq7\/hW2\u002bx="}`:                 `{"token": "REDACTED"}`,
		`<title>zq7/hW2+x=</title>`:                     `<title>zq7/hW2+x=</title>`,
		`/shop/?pw=shopping`:                            `/shop/?pw=shopping`,
	} {
		assert.Equal(t, want, scrubber.ScrubString(text))
	}
}

func FuzzSecretsAreSentAndScrubbed(f *testing.F) {
	for _, seed := range []string{"Zq7/h W2%zz+\xff", "%41bc", "\x01"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		_, secrets := CutSecrets("a.test/?token=" + value)
		if len(secrets) != 1 {
			t.Skip()
		}
		assert.Equal(t, "http://a.test/p", NewScrubber(secrets).ScrubString(WithSecrets("http://a.test/p", secrets)))
	})
}
