package transport

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/store/model"
)

// Answer is GitHub's reply to a GraphQL query. Errors can stand beside usable Data.
type Answer[T any] struct {
	Data   *T           `json:"data"`
	Errors []QueryError `json:"errors"`
	// Message stands alone in the reply to a query that took too long, or that met a secondary limit.
	Message string        `json:"message"`
	At      model.Instant `json:"-"`
}

// QueryError is one of an answer's errors.
type QueryError struct {
	Type    string     `json:"type"`
	Message string     `json:"message"`
	Path    []PathStep `json:"path"`
}

// PathStep is a field's name, or a list's index in digits.
type PathStep string

// UnmarshalJSON accepts a string or a number.
func (p *PathStep) UnmarshalJSON(data []byte) error {
	*p = PathStep(strings.Trim(string(data), `"`))
	return nil
}

// Index gives -1 for a field's name.
func (p PathStep) Index() int {
	if i, err := strconv.Atoi(string(p)); err == nil {
		return i
	}
	return -1
}

// Price is embedded in a query's data to receive "rateLimit { cost }".
type Price struct {
	RateLimit struct {
		Cost int `json:"cost"`
	} `json:"rateLimit"`
}

// Units is the query's cost.
func (p Price) Units() int { return p.RateLimit.Cost }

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

// Query runs a GraphQL query. Answers that say to try again are tried again; all others are returned with their errors.
func Query[T interface{ Units() int }](ctx context.Context, c *Client, query string, persistence Persistence) (*Answer[T], error) {
	req, err := c.github.NewRequest(http.MethodPost, c.graphqlURL(), struct {
		Query string `json:"query"`
	}{query})
	if err != nil {
		return nil, err
	}
	var answer Answer[T]
	reply, err := c.do(ctx, req, &exchange{budget: graphql, attempts: int(persistence), check: func(body []byte) error {
		answer = Answer[T]{}
		if err := json.Unmarshal(body, &answer, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)); err != nil {
			return undecodable(err)
		}
		if answer.Data != nil {
			c.cost.Units += max((*answer.Data).Units(), 1)
		}
		return answer.fault()
	}})
	if err != nil {
		return nil, err
	}
	answer.At = reply.At
	return &answer, nil
}

func undecodable(err error) error {
	if _, ok := errors.AsType[*json.SemanticError](err); ok {
		return err
	}
	return errNotJSON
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
