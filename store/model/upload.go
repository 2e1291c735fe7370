package model

// Attachment is an upload as one text names it.
type Attachment struct {
	Anchor string `json:"anchor"` // of the text's item, or PullAnchor
	Kind   Kind   `json:"kind"`
	ID     int64  `json:"github_id,omitzero"`
	URL    string `json:"url"` // as the text has it
	// Address is the upload's host and path, which are the same however its URL is spelled.
	Address string `json:"-"`
}

// Upload is what an archive knows of a file that someone has attached to a text.
type Upload struct {
	Address     string `json:"-"`
	SHA256      string `json:"sha256,omitzero"` // "" if the archive does not have its bytes
	ContentType string `json:"content_type,omitzero"`
	Size        int64  `json:"size,omitzero"` // for one that was too large, the least that it can be
	Failure     string `json:"failure,omitzero"`
	Failures    int    `json:"-"`
	RetryAt     Time   `json:"-"`
}

// ContentHosts are where github.com kept uploads before they had addresses on its web host.
var ContentHosts = []string{"user-images.githubusercontent.com", "cloud.githubusercontent.com", "f.cloud.github.com"}

// MediaPrefix comes before the host of an Enterprise Server with subdomain isolation, in the addresses of its uploads.
const MediaPrefix = "media."
