package saved

import (
	"bytes"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"strings"
)

// Unwrap gives the page inside an MHTML file, which is what Chrome and Edge call a "single file". Other text is given as it is.
func Unwrap(text []byte) []byte {
	if !bytes.Contains(text[:min(len(text), 4096)], []byte("multipart/related")) {
		return text
	}
	message, err := mail.ReadMessage(bytes.NewReader(text))
	if err != nil {
		return text
	}
	_, params, _ := mime.ParseMediaType(message.Header.Get("Content-Type"))
	parts := multipart.NewReader(message.Body, params["boundary"])
	for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
		if strings.HasPrefix(part.Header.Get("Content-Type"), "text/html") {
			page, _ := io.ReadAll(part) // If the page is cut short, its parser will say so.
			return Decode(page)
		}
	}
	return text
}
