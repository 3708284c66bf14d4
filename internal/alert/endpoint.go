package alert

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const maxAnswerBytes = 64 << 10

// A redirect would hand the token to another host, or turn a POST into a GET.
var httpClient = &http.Client{
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// endpoint is an HTTP address that must not show in errors.
type endpoint struct {
	url     url.URL
	secrets secrets
	pacer   *pacer
}

// answer is an endpoint's response.
type answer struct {
	status int
	body   []byte
}

func parseEndpoint(rawURL string) (endpoint, error) {
	u, err := url.Parse(strings.TrimSpace(rawURL))
	if err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return endpoint{}, errors.New("the address is not a valid http:// or https:// URL")
	}
	return endpoint{url: *u, secrets: secretsOf(u), pacer: quota{}.newPacer()}, nil
}

func (e endpoint) call(ctx context.Context, method string, jsonBody []byte) (answer, error) {
	request, err := http.NewRequestWithContext(ctx, method, e.url.String(), bytes.NewReader(jsonBody))
	if err != nil {
		return answer{}, e.withoutURL(err)
	}
	request.Header.Set("User-Agent", "botaudit")
	if jsonBody != nil {
		request.Header.Set("Content-Type", "application/json; charset=utf-8")
	}
	response, err := httpClient.Do(request)
	if err != nil {
		return answer{}, transientError{e.withoutURL(err)}
	}
	defer func() { _ = response.Body.Close() }()
	e.pacer.pause(pauseAskedFor(response.StatusCode, response.Header, time.Now()))
	// A body that breaks off is no error here. The formats that need the body check it themselves.
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	return answer{status: response.StatusCode, body: body}, nil
}

func (e endpoint) withoutURL(err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err
	}
	return errors.New(e.secrets.hide(err.Error()))
}

// statusError leaves the body out, as error pages quote the URL.
func (a answer) statusError() error {
	err := fmt.Errorf("HTTP %d %s", a.status, http.StatusText(a.status))
	switch a.status / 100 {
	case 2:
		return nil
	case 3:
		return fmt.Errorf("%w: redirects are not followed, so check the address", err)
	case 5:
		return transientError{err}
	default:
		return transientIf(a.status == http.StatusTooManyRequests, err)
	}
}
