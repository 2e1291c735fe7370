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

var plainDetails sync.Map // most comments share a handful

// Encode gives the Detail.
func (d CommentDetail) Encode() string {
	if d != (CommentDetail{Association: d.Association}) {
		return Detail(&d)
	}
	encoded, ok := plainDetails.Load(d.Association)
	if !ok {
		encoded = Detail(&d)
		plainDetails.Store(d.Association, encoded)
	}
	return encoded.(string)
}
