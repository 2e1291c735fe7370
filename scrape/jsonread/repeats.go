package jsonread

import "bytes"

// Much of an answer says the same again: an account, the eight kinds of reaction, a thread's hunk.
// A member's value that is spelled as an earlier one is passed over unparsed. That is sound because
// an object, an array or a string ends itself: nothing that follows can make it another value.

// longestKnown bounds the search for the end of a value.
const longestKnown = 1024

// Once gives what read gives for a member's value, or gave for the same value earlier in the document.
// That works for an object with no object in it if closer is '}', and likewise for an array and ']'.
// The result is shared, so nothing may change it.
func Once[T any](r *Reader, closer byte, read func(*Reader) T) T {
	rest := r.rest()
	spelled := rest[:bytes.IndexByte(rest[:min(len(rest), longestKnown)], closer)+1]
	if value, ok := r.known[string(spelled)].(T); ok {
		r.at += len(spelled)
		return value
	}
	value := read(r)
	if r.err == nil && len(r.rest()) == len(rest)-len(spelled) {
		Put(&r.known, string(spelled), any(value))
	}
	return value
}

// Repeated is Text for a member whose long string is often the same as in the call before.
func (r *Reader) Repeated() string {
	rest := r.rest()
	if len(r.lastRaw) > 0 && bytes.HasPrefix(rest, r.lastRaw) {
		r.at += len(r.lastRaw)
		return r.lastText
	}
	if r.Null() {
		return ""
	}
	r.lastText = r.Text()
	r.lastRaw = rest[:len(rest)-len(r.rest())]
	return r.lastText
}

func (r *Reader) rest() []byte { return r.data[r.at:] }
