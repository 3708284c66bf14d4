package config

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"golang.org/x/net/http/httpguts"

	"botaudit/crawler"
	"botaudit/internal/accesslog"
)

// CrawlerOptions returns how to reach the site, with the secrets looked up. No error quotes a secret.
func (s Settings) CrawlerOptions() (options crawler.Options, err error) {
	options = crawler.Options{URLs: s.URLs, Reported: s.Reported, Redirects: s.Redirects, Concurrency: s.Concurrency, Rate: s.Rate, Timeout: s.Timeout}
	options.Credentials, err = s.credentials()
	if err != nil {
		return options, err
	}
	options.Secrets, err = s.revealURLSecrets()
	if err != nil {
		return options, err
	}
	options.Proxy, err = s.proxyURL()
	if err != nil {
		return options, err
	}
	options.TLS, err = s.tlsConfig()
	return options, err
}

// LogOptions returns which access logs to read, and how.
func (s Settings) LogOptions() (options accesslog.Options, err error) {
	options = accesslog.Options{Files: s.Logs, Format: s.LogFormat, Ranges: s.BotRanges, Verify: s.VerifyBots}
	options.Proxy, err = s.proxyURL()
	return options, err
}

func (s Settings) proxyURL() (*url.URL, error) {
	if s.Proxy == "" {
		return nil, nil
	}
	text, err := Reveal("proxy", s.Proxy)
	if err != nil {
		return nil, err
	}
	proxy, err := url.Parse(text)
	if err != nil || proxy.Host == "" {
		return nil, errors.New("proxy: write it as http://host:port or socks5://host:port")
	}
	return proxy, nil
}

func (s Settings) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{InsecureSkipVerify: s.Insecure}
	if s.CAFile == "" {
		return config, nil
	}
	pem, err := os.ReadFile(s.CAFile)
	if err != nil {
		return nil, fmt.Errorf("ca-file: %w", err)
	}
	config.RootCAs, err = x509.SystemCertPool()
	if err != nil {
		return nil, fmt.Errorf("ca-file: %w", err)
	}
	if !config.RootCAs.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("ca-file: %s holds no PEM certificate", s.CAFile)
	}
	return config, nil
}

// userAndPassword returns the pair for basic authentication, or nothing. One from the start URL wins.
func (s Settings) userAndPassword() (string, error) {
	if s.login != "" || s.BasicAuth == "" {
		return s.login, nil
	}
	pair, err := lookUp("basic-auth", s.BasicAuth)
	if err != nil {
		return "", err
	}
	user, password, found := strings.Cut(pair, ":")
	if !found {
		return "", errors.New("basic-auth: write it as user:password")
	}
	password, err = lookUp("basic-auth", password)
	return user + ":" + password, err
}

func (s Settings) credentials() (http.Header, error) {
	pair, err := s.userAndPassword()
	if err != nil {
		return nil, err
	}
	header := http.Header{}
	if pair != "" {
		header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(pair)))
	}
	lines, err := revealLines("header", s.Headers, lookUp)
	if err != nil {
		return nil, err
	}
	for _, line := range lines {
		name, value, found := strings.Cut(line, ":")
		value, err := revealParts("header", strings.TrimSpace(value))
		if err != nil {
			return nil, err
		}
		name = strings.TrimSpace(name)
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, errors.New("header: write it as 'Name: value', on one line")
		}
		// A header copied from a browser would ask for encodings that no bot is sent.
		if !strings.EqualFold(name, "Accept-Encoding") {
			header.Add(name, value)
		}
	}
	cookies, err := revealLines("cookie", s.Cookies, revealCookies)
	if err != nil || len(cookies) == 0 {
		return header, err
	}
	cookie := strings.Join(append(header.Values("Cookie"), cookies...), "; ")
	if !strings.Contains(cookie, "=") || !httpguts.ValidHeaderFieldValue(cookie) {
		return nil, errors.New("cookie: write it as name=value")
	}
	header.Set("Cookie", cookie)
	return header, nil
}
