package transport

import (
	"errors"
	"fmt"
	"net/http"
)

// Errors after which no other request of the run can succeed either.
var (
	ErrBadToken = errors.New("GitHub rejected the token")
	ErrOffline  = errors.New("cannot reach")
	// ErrLimit means that the run was told not to wait for a rate limit, or not to go below a reserve.
	ErrLimit = errors.New("stopped at the rate limit")
)

// Errors about one request.
var (
	// ErrUnavailable is a 403, 404, 410 or 451: what was asked for is missing, private or blocked.
	ErrUnavailable = errors.New("not available")
	// ErrServer is a fault of GitHub or of the network that outlasted the retries.
	ErrServer = errors.New("no usable answer")
)

// Fatal reports whether an error ends the run, and not just one repository or pull request.
func Fatal(err error) bool {
	return errors.Is(err, ErrBadToken) || errors.Is(err, ErrOffline) || errors.Is(err, ErrLimit)
}

// StatusError is a reply that trying again will not change.
type StatusError struct {
	Status  int
	Message string // GitHub's
}

func (e *StatusError) Error() string {
	if e.Message == "" {
		return fmt.Sprintf("GitHub answered %d %s", e.Status, http.StatusText(e.Status))
	}
	return fmt.Sprintf("GitHub answered %d: %s", e.Status, e.Message)
}

// Is makes the statuses of ErrUnavailable match it.
func (e *StatusError) Is(target error) bool {
	switch e.Status {
	case http.StatusForbidden, http.StatusNotFound, http.StatusGone, http.StatusUnavailableForLegalReasons:
		return target == ErrUnavailable
	}
	return false
}

// NotFound reports whether GitHub said that a thing does not exist, as opposed to refusing it.
func NotFound(err error) bool {
	status, ok := errors.AsType[*StatusError](err)
	return ok && (status.Status == http.StatusNotFound || status.Status == http.StatusGone)
}
