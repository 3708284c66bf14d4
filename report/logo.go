package report

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"
)

const maxLogoBytes = 2 << 20

// ReadLogo reads an image for Options.Logo.
func ReadLogo(r io.Reader) ([]byte, error) {
	image, err := io.ReadAll(io.LimitReader(r, maxLogoBytes+1))
	if err == nil && (len(image) > maxLogoBytes || imageType(image) == "") {
		err = errors.New("give a PNG, JPEG, GIF, WebP or SVG image of at most 2 MiB")
	}
	return image, err
}

// imageType returns an image's media type, or nothing if it is no image.
func imageType(image []byte) string {
	if media := http.DetectContentType(image); strings.HasPrefix(media, "image/") {
		return media
	}
	if bytes.Contains(image, []byte("<svg")) {
		return "image/svg+xml"
	}
	return ""
}
