package transport

import (
	"fmt"
	"io"
	"net/http"
)

// MaxReply is the size of the largest reply that is read, once unpacked.
const MaxReply = 64 << 20

var errTooLarge = fmt.Errorf("the reply is larger than %d MiB", MaxReply>>20)

// readBody reads a whole reply. It calls progress for as long as more keeps coming.
func readBody(resp *http.Response, progress func()) ([]byte, error) {
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(watchedReader{resp.Body, progress}, MaxReply+1))
	if len(body) > MaxReply {
		return nil, errTooLarge
	}
	return body, err
}

type watchedReader struct {
	io.Reader
	progress func()
}

func (w watchedReader) Read(p []byte) (int, error) {
	w.progress()
	return w.Reader.Read(p)
}
