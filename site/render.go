package site

import (
	"context"
	"errors"
	"net/http"
)

// RenderJob asks a browser to run the scripts of a page that is already fetched.
type RenderJob struct {
	URL       string
	UserAgent string
	Document  Resource
	// Cache names the jobs that share reusable files: those of one crawl and one User-Agent.
	Cache string
	// Load answers each GET that the page makes, one hop at a time. The browser
	// has no other way to the network. It is called concurrently.
	Load func(ctx context.Context, url string, header http.Header) (Resource, error)
}

// Resource is an HTTP response whose body has no content encoding.
type Resource struct {
	Status int
	Header http.Header
	Body   []byte
	// Reusable lets later jobs with the same Cache have a script or stylesheet without a call of Load.
	Reusable bool
}

// Rendering is what a page became once its scripts had settled.
type Rendering struct {
	HTML     []byte   // the document as UTF-8; empty after a redirect
	Redirect string   // where the page tried to navigate, if anywhere
	Withheld []string // requests other than GET, as "POST https://...", which were not sent
	Awaited  []string // those of them whose answer the page tried to read
	Files    []string // if it did, the URLs of what it loaded, with or without a call of Load
}

// ErrNotLoaded is what Load returns for a request that the bot would not make.
var ErrNotLoaded = errors.New("not loaded")
