package format

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/scrape/decode"
)

// A format is told by structure. Words inside a value never count, because any text can quote any format.

// Outline is the start of a file.
type Outline struct {
	Raw  []byte // its first bytes, unpacked
	Text []byte // the same as UTF-8, without leading space
	// First is its first JSON object, and Second the object that starts its second line.
	First, Second Object
}

// Object is the top level of a JSON object, as far as it could be read. The zero value has no members.
type Object struct {
	InList  bool // it is the first element of an array
	OneLine bool
	members map[string]member
	cut     bool // the text ends before the object does
}

type member struct {
	kind jsontext.Kind
	text string // if it is a string
}

// OutlineOf outlines the first bytes of a file.
func OutlineOf(raw []byte) Outline {
	o := Outline{Raw: raw, Text: bytes.TrimLeft(decode.Text(raw), space)}
	_, second, _ := bytes.Cut(o.Text, []byte("\n"))
	o.First, o.Second = firstObject(o.Text), firstObject(bytes.TrimLeft(second, space))
	return o
}

// space includes the NUL bytes that a crash leaves in a file that was being written.
const space = " \t\r\n\x00"

// Cut reports whether more of the file could tell more.
func (o Outline) Cut() bool {
	return o.First.cut || o.Second.cut || !bytes.Contains(o.Text, []byte("\n"))
}

// StartsWith reports whether the text starts with a mark.
func (o Outline) StartsWith(mark string) bool { return bytes.HasPrefix(o.Text, []byte(mark)) }

// Has reports whether the object has a member of that name.
func (o Object) Has(name string) bool { return o.members[name].kind != 0 }

// HasObject reports whether a member is an object.
func (o Object) HasObject(name string) bool { return o.members[name].kind == '{' }

// String gives a member that is a string, or "".
func (o Object) String(name string) string { return o.members[name].text }

func firstObject(text []byte) (o Object) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), decode.JSONOptions)
	token, err := decoder.ReadToken()
	o.InList = token.Kind() == '['
	if o.InList {
		token, err = decoder.ReadToken()
	}
	if err != nil || token.Kind() != '{' {
		return Object{}
	}
	o.members = map[string]member{}
	for err == nil && decoder.PeekKind() != '}' {
		err = o.readMember(decoder)
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	o.cut = errors.Is(err, io.ErrUnexpectedEOF)
	if !o.cut {
		text = text[:decoder.InputOffset()]
	}
	o.OneLine = !bytes.Contains(text, []byte("\n"))
	return o
}

func (o *Object) readMember(decoder *jsontext.Decoder) error {
	token, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	name, m := token.String(), member{kind: decoder.PeekKind()}
	if m.kind != '"' {
		err = decoder.SkipValue()
	} else if token, err = decoder.ReadToken(); err == nil {
		m.text = token.String()
	}
	o.members[name] = m
	return err
}
