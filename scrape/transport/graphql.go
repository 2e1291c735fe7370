package transport

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/scrape/jsonread"
	"github.com/prarchive/prarchive/store/model"
)

// Answer is GitHub's reply to a GraphQL query. Errors can stand beside usable Data.
type Answer[T any] struct {
	Data   *T
	Errors []QueryError
	// Message stands alone in the reply to a query that took too long, or that met a secondary limit.
	Message string
	At      model.Instant
}

// QueryError is one of an answer's errors.
type QueryError struct {
	Type    string
	Message string
	Path    []PathStep
}

// Member implements jsonread.Object.
func (e *QueryError) Member(name string, r *jsonread.Reader) {
	switch name {
	case "type":
		e.Type = r.Text()
	case "message":
		e.Message = r.Text()
	case "path":
		for range r.Elements {
			e.Path = append(e.Path, PathStep(strings.Trim(string(r.Raw()), `"`)))
		}
	}
}

// PathStep is a field's name, or a list's index in digits.
type PathStep string

// Index gives -1 for a field's name.
func (p PathStep) Index() int {
	if i, err := strconv.Atoi(string(p)); err == nil {
		return i
	}
	return -1
}

// Persistence says how hard to try.
type Persistence int

// The choices.
const (
	Insist Persistence = attempts
	// Yield gives up early with ErrServer, for a caller that can ask for less instead.
	Yield Persistence = 2
)

// ErrCrash is within ErrServer when GitHub failed without hinting at a timeout.
// That can be a lasting bug with one pull request, which a smaller page does not cure.
var ErrCrash = errors.New("GitHub failed to run the query")

// Query runs a GraphQL query, whose cost it takes from "rateLimit { cost }".
// Answers that say to try again are tried again; all others are returned with their errors.
func Query[T any, P jsonread.Pointer[T]](ctx context.Context, c *Client, query string, persistence Persistence) (*Answer[T], error) {
	req, err := c.github.NewRequest(http.MethodPost, c.graphqlURL(), struct {
		Query string `json:"query"`
	}{query})
	if err != nil {
		return nil, err
	}
	var answer answerReader[T, P]
	reply, err := c.do(ctx, req, &exchange{budget: graphql, attempts: int(persistence), check: func(body []byte) error {
		answer = answerReader[T, P]{}
		if err := jsonread.Decode(body, &answer); err != nil {
			return undecodable(body, err)
		}
		if answer.Data != nil {
			c.cost.Units += max(answer.cost, 1)
		}
		return answer.fault()
	}})
	if err != nil {
		return nil, err
	}
	answer.At = reply.At
	return &answer.Answer, nil
}

type answerReader[T any, P jsonread.Pointer[T]] struct {
	Answer[T]
	cost int
}

func (a *answerReader[T, P]) Member(name string, r *jsonread.Reader) {
	switch name {
	case "message":
		a.Message = r.Text()
	case "errors":
		a.Errors = jsonread.List[QueryError](r)
	case "data":
		if !r.Null() {
			a.readData(r)
		}
	}
}

func (a *answerReader[T, P]) readData(r *jsonread.Reader) {
	a.Data = new(T)
	for name := range r.Members {
		if name != "rateLimit" {
			P(a.Data).Member(name, r)
			continue
		}
		for name := range r.Members {
			if name == "cost" {
				a.cost = r.Int()
			}
		}
	}
}

func undecodable(body []byte, err error) error {
	if !jsonread.Valid(body) {
		return errNotJSON
	}
	return fmt.Errorf("the reply is not shaped like GitHub's: %w", err)
}

func (c *Client) graphqlURL() string {
	base := strings.TrimSuffix(c.config.API.String(), "/")
	if host, ok := strings.CutSuffix(base, "/api/v3"); ok {
		return host + "/api/graphql"
	}
	return base + "/graphql"
}

func (a *Answer[T]) fault() error {
	for _, e := range append([]QueryError{{Message: a.Message}}, a.Errors...) {
		message := strings.ToLower(e.Message)
		limit, named := refusalNamed(message)
		switch {
		case strings.HasPrefix(e.Type, "RATE_LIMIT") || named && len(e.Path) == 0 && e.Type != "NOT_FOUND":
			return limit
		case e.Type == "RESOURCE_LIMITS_EXCEEDED" || e.Type == "MAX_NODE_LIMIT_EXCEEDED" || e.Type == "TIMEOUT",
			e.Type == "" && (strings.Contains(message, "timeout") || strings.Contains(message, "in time")):
			return errors.New(e.Message)
		case strings.HasPrefix(message, "something went wrong"):
			return ErrCrash
		}
	}
	if a.Data == nil && len(a.Errors) == 0 {
		return errors.New("the reply had no data")
	}
	return nil
}
