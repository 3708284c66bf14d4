package weburl

import (
	"regexp"
	"strings"
)

// Secret is a query parameter that lets its holder in. Both parts are as they were typed.
type Secret struct{ Name, Value string }

const (
	// VercelBypass is a secret that Vercel also takes as a header.
	VercelBypass = "x-vercel-protection-bypass"
	// vercelSetCookie asks for a redirect that sets a cookie, which would never end for a crawl that keeps none.
	vercelSetCookie = "x-vercel-set-bypass-cookie"
)

var (
	secretName = regexp.MustCompile(`^(pw|pwd|pass|jwt|hmac|vercelshare|.*(token|secret|password|passwd|passphrase|passcode|signature|credentials?|bypass|(api|access|auth|private|preview|license)key))$`)
	// maybeSecretNames also pick pages, as in ?key=about, so their values decide.
	maybeSecretNames = wordSet("key sig sign auth authorization preview access")
)

func (s Secret) isSecret() bool {
	key := parameterKey(unescapeText(s.Name))
	if maybeSecretNames[key] {
		return looksRandom(s.Value) || strings.HasPrefix(s.Value, "env:") || strings.HasPrefix(s.Value, "file:")
	}
	return s.Value != "" && secretName.MatchString(key) && !strings.HasSuffix(key, "pagetoken")
}

// looksRandom tells a key from a word, a slug or a short number.
func looksRandom(value string) bool {
	const shortest, longestWord = 8, 16
	return len(value) >= shortest && (strings.ContainsAny(value, "0123456789") || value != strings.ToLower(value)) ||
		len(value) > longestWord && !strings.Contains(value, "-")
}

// CutSecrets takes the secrets out of the query of a URL, which need not be valid.
func CutSecrets(typed string) (clean string, secrets []Secret) {
	withoutFragment, _, _ := strings.Cut(strings.TrimSpace(typed), "#")
	clean, query, _ := strings.Cut(withoutFragment, "?")
	var kept []string
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if secret := (Secret{name, value}); secret.isSecret() {
			secrets = append(secrets, secret)
		} else if name != vercelSetCookie {
			kept = append(kept, pair)
		}
	}
	if secrets == nil {
		return typed, nil
	}
	if kept != nil {
		clean += "?" + strings.Join(kept, "&")
	}
	return clean, secrets
}

// WithoutSecrets is CutSecrets for a URL that is only to be shown or compared.
func WithoutSecrets(typed string) string {
	clean, _ := CutSecrets(typed)
	return clean
}

// WithSecrets adds secrets to a normalised URL's query, except under a name that it has already.
func WithSecrets(normal string, secrets []Secret) string {
	for _, secret := range secrets {
		separator := "?"
		if strings.Contains(normal, "?") {
			separator = "&"
		}
		if !strings.Contains(normal, "?"+secret.Name+"=") && !strings.Contains(normal, "&"+secret.Name+"=") {
			normal += separator + secret.Name + "=" + secret.sentValue()
		}
	}
	return normal
}

// sentValue is the value as a browser would escape it.
func (s Secret) sentValue() string {
	normal, _ := Normalize("http://host/?" + s.Value)
	_, value, _ := strings.Cut(normal, "?")
	return value
}

// Text returns the value without its escapes.
func (s Secret) Text() string { return unescapeText(s.Value) }
