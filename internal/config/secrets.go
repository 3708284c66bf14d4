package config

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"botaudit/crawler"
	"botaudit/internal/weburl"
	"botaudit/site"
)

// A secret may be named instead of given. No error in this file quotes a value.
const fromEnvironment, fromFile = "env:", "file:"

// IsReference reports whether a value names a secret instead of holding it.
func IsReference(value string) bool {
	return strings.HasPrefix(value, fromEnvironment) || strings.HasPrefix(value, fromFile)
}

// Reveal returns the value of a setting that holds a URL or one secret, looked up if it is a reference.
func Reveal(setting, value string) (string, error) {
	value, err := lookUp(setting, value)
	if referenceAsURLPassword.MatchString(value) {
		return "", fmt.Errorf("%s: env: and file: are not looked up inside a URL; put the whole URL in the variable or file", setting)
	}
	return value, err
}

// lookUp returns what a reference names, and any other value as it is.
func lookUp(setting, value string) (string, error) {
	if name, found := strings.CutPrefix(value, fromEnvironment); found {
		value = os.Getenv(name)
		if value == "" {
			return "", fmt.Errorf("%s: the environment variable %s is not set", setting, name)
		}
	} else if path, found := strings.CutPrefix(value, fromFile); found {
		data, err := readText(path)
		if err != nil {
			return "", fmt.Errorf("%s: %w", setting, err)
		}
		value = string(data)
	}
	return strings.Trim(value, "\r\n"), nil
}

// Database returns where runs are kept.
func (s Settings) Database() (string, error) { return Reveal("db", s.DB) }

// FromEnvironment returns a layer of the named settings whose variables, such as BOTAUDIT_BASIC_AUTH, are set.
func FromEnvironment(names ...string) (layer Settings, err error) {
	for _, name := range names {
		variable := "BOTAUDIT_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		if os.Getenv(variable) != "" {
			err = errors.Join(err, layer.Set(name, fromEnvironment+variable))
		}
	}
	return layer, err
}

// CheckNoSecrets fails if the settings hold a secret's value rather than its name.
func (s Settings) CheckNoSecrets() error {
	for _, setting := range s.declarations().settings {
		if slices.ContainsFunc(setting.texts(), setting.isPlainSecret) {
			return fmt.Errorf("%s holds a secret, which would be stored in the queue; name it as env:NAME, and set that variable on the workers", setting.Name)
		}
	}
	return nil
}

func (s setting) isPlainSecret(value string) bool {
	switch {
	case value == "" || IsReference(value):
		return false
	case s.has(mayHoldLogin):
		return HasLogin(value) || hasPlainURLSecret(value)
	case s.Name == "map-host":
		return hasPlainURLSecret(value)
	case s.Name == "header":
		_, rest, _ := strings.Cut(value, ":")
		return !isOnlyNamed(s.Name, strings.TrimSpace(rest))
	case s.Name == "cookie":
		return !isOnlyNamed(s.Name, value)
	case s.Name == "basic-auth":
		_, password, _ := strings.Cut(value, ":")
		return !IsReference(password)
	}
	return s.has(isSecret)
}

var credentialFlags = []string{"basic-auth", "header", "cookie"}

// CredentialsFor returns a config's settings for use on a URL. If the config's own url is on another origin,
// its credentials are withheld. With map-host they stay, since only the staging origins are sent them.
func (s Settings) CredentialsFor(typed string) (_ Settings, withheld bool) {
	target, err := weburl.ParseTyped(typed)
	if err != nil || !s.Has("url") || len(s.MapHosts) > 0 || !slices.ContainsFunc(credentialFlags, s.Has) {
		return s, false
	}
	if own, err := weburl.ParseTyped(s.URL); err == nil && weburl.Origin(own) == weburl.Origin(target) {
		return s, false
	}
	return s.Without(credentialFlags...), true
}

// takeSecrets remembers the secret query parameters of some settings' URLs, before crawler.Prepare removes them.
func (s *Settings) takeSecrets(from site.Settings) {
	for _, secret := range crawler.SecretsIn(from) {
		if !slices.Contains(s.urlSecrets, secret) {
			s.urlSecrets = append(slices.Clip(s.urlSecrets), secret)
		}
	}
}

// revealURLSecrets looks up the values that are written as in ?token=env:NAME.
func (s Settings) revealURLSecrets() ([]crawler.URLSecret, error) {
	s.takeSecrets(s.Settings)
	secrets := slices.Clone(s.urlSecrets)
	for i, secret := range secrets {
		if !IsReference(secret.Value) {
			continue
		}
		if strings.HasPrefix(secret.Value, fromFile) {
			return nil, fmt.Errorf("%s: file: is not looked up inside a URL; write %[1]s=env:NAME", secret.Name)
		}
		value, err := lookUp(secret.Name, secret.Value)
		if err != nil {
			return nil, err
		}
		secrets[i].Value = url.QueryEscape(value)
	}
	return secrets, nil
}

func hasPlainURLSecret(typed string) bool {
	_, secrets := weburl.CutSecrets(typed)
	return slices.ContainsFunc(secrets, func(s weburl.Secret) bool { return !IsReference(s.Value) })
}

// TakeLogin uses the user and password in a URL, if it has any, in place of basic-auth, and keeps the secrets in its query.
func (s *Settings) TakeLogin(typed string) {
	s.takeSecrets(site.Settings{Start: typed})
	if user := userIn(typed); user != nil {
		password, _ := user.Password()
		s.login = user.Username() + ":" + password
		if IsReference(password) {
			s.BasicAuth, s.login = s.login, ""
		}
	}
}

// HasLogin reports whether a URL has a user or password in it.
func HasLogin(typed string) bool { return userIn(typed) != nil }

func userIn(typed string) *url.Userinfo {
	if !strings.Contains(typed, "://") {
		typed = "https://" + typed
	}
	if parsed, err := url.Parse(strings.TrimSpace(typed)); err == nil {
		return parsed.User
	}
	return nil
}
