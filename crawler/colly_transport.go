package crawler

import "net/http"

// collyTransport keeps Colly from changing a URL or a response. All else passes through it as it is.
type collyTransport struct{ network http.RoundTripper }

// While Colly has a response, these two headers go by other names. No server can send a name with a space.
const (
	// With Location, net/http would follow the redirect unseen, or fail on a malformed one and lose the status.
	setAsideLocation = "Set aside Location"
	// With Content-Type, Colly would decode the body by its charset alone, without the byte order mark.
	setAsideContentType = "Set aside Content-Type"
)

// RoundTrip sends Colly's request.
func (t collyTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	res, err := t.network.RoundTrip(restoreURL(req))
	if err != nil {
		return nil, err
	}
	decompress(req.Context(), res) // Colly knows only gzip, and applies its size limit before decoding
	res.Uncompressed = true        // or Colly would gunzip by the URL's ending, with no limit on the result
	renameHeader(res.Header, "Location", setAsideLocation)
	renameHeader(res.Header, "Content-Type", setAsideContentType)
	return res, nil
}

func restoreHeaders(header http.Header) http.Header {
	renameHeader(header, setAsideLocation, "Location")
	renameHeader(header, setAsideContentType, "Content-Type")
	return header
}

func renameHeader(header http.Header, from, to string) {
	if values, found := header[from]; found {
		delete(header, from) // first, or the map may have to grow
		header[to] = values
	}
}
