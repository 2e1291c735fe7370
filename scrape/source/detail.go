package source

// PullDetail is the Detail of a pull request.
type PullDetail struct {
	Association string `json:"author_association,omitzero"`
	Locked      bool   `json:"locked,omitzero"`
	EditedBy    string `json:"edited_by,omitzero"` // who made the last edit
}

// CommentDetail is the Detail of a comment, a review or a review comment.
type CommentDetail struct {
	Association  string `json:"author_association,omitzero"`
	CanPush      *bool  `json:"author_can_push,omitzero"` // GraphQL says it of a review
	Minimized    string `json:"minimized,omitzero"`       // the reason for which it is hidden
	OriginalLine int    `json:"original_line,omitzero"`
	StartLine    int    `json:"start_line,omitzero"`
	ResolvedBy   string `json:"resolved_by,omitzero"`
	EditedBy     string `json:"edited_by,omitzero"` // who made the last edit
	Edited       bool   `json:"edited,omitzero"`    // a page says this, and not when
}

// Encode gives the Detail.
func (d CommentDetail) Encode() string { return Detail(&d) }
