package source

import "sync"

// PullDetail is the Detail of a pull request.
type PullDetail struct {
	Association string `json:"author_association,omitzero"`
	Locked      bool   `json:"locked,omitzero"`
}

// CommentDetail is the Detail of a comment, a review or a review comment.
type CommentDetail struct {
	Association  string `json:"author_association,omitzero"`
	Minimized    string `json:"minimized,omitzero"` // the reason for which it is hidden
	OriginalLine int    `json:"original_line,omitzero"`
	StartLine    int    `json:"start_line,omitzero"`
	ResolvedBy   string `json:"resolved_by,omitzero"`
}

var plainDetails Details[CommentDetail]

// Encode gives the Detail.
func (d CommentDetail) Encode() string {
	if d != (CommentDetail{Association: d.Association}) {
		return Detail(new(d))
	}
	return plainDetails.Of(d)
}

// Details is Detail for values that many items share. It is safe for concurrent use.
type Details[T comparable] struct {
	lock    sync.Mutex
	encoded map[T]string
}

const maxDetails = 1024

// Of gives a value's Detail.
func (d *Details[T]) Of(value T) string {
	d.lock.Lock()
	defer d.lock.Unlock()
	encoded, ok := d.encoded[value]
	if !ok {
		if d.encoded == nil || len(d.encoded) >= maxDetails {
			d.encoded = map[T]string{}
		}
		encoded = Detail(new(value))
		d.encoded[value] = encoded
	}
	return encoded
}
