package db

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"math"
	"regexp"
	"slices"
	"sync"

	"modernc.org/sqlite"
)

// These functions are for users' queries. No view uses them, since the stock shell may not have them.
func init() {
	sqlite.MustRegisterDeterministicScalarFunction("regexp", 2, matches)
	for name, arguments := range map[string]int32{"median": 1, "percentile": 2} {
		sqlite.MustRegisterFunction(name, &sqlite.FunctionImpl{
			NArgs: arguments, Deterministic: true,
			MakeAggregate: func(sqlite.FunctionContext) (sqlite.AggregateFunction, error) {
				return &percentile{rank: 50}, nil
			},
		})
	}
}

// patterns keeps what REGEXP has compiled, since it is called for every row.
var patterns sync.Map

func matches(_ *sqlite.FunctionContext, arguments []driver.Value) (driver.Value, error) {
	if slices.Contains(arguments, nil) {
		return nil, nil
	}
	var source, text sql.NullString
	if err := errors.Join(source.Scan(arguments[0]), text.Scan(arguments[1])); err != nil {
		return nil, err
	}
	pattern, ok := patterns.Load(source.String)
	if !ok {
		compiled, err := regexp.Compile(source.String)
		if err != nil {
			return nil, err
		}
		pattern, _ = patterns.LoadOrStore(source.String, compiled)
	}
	return pattern.(*regexp.Regexp).MatchString(text.String), nil
}

// percentile interpolates between the two nearest values, as SQLite's own extension does.
type percentile struct {
	rank   float64
	values []float64
}

func number(value driver.Value) (float64, bool) {
	if whole, ok := value.(int64); ok {
		return float64(whole), true
	}
	fraction, ok := value.(float64)
	return fraction, ok
}

func (p *percentile) Step(_ *sqlite.FunctionContext, arguments []driver.Value) error {
	if len(arguments) == 2 {
		var ok bool
		p.rank, ok = number(arguments[1])
		if !ok || p.rank < 0 || p.rank > 100 {
			return errors.New("percentile needs a number from 0 to 100, as in percentile(hours_to_land, 90)")
		}
	}
	if value, ok := number(arguments[0]); ok {
		p.values = append(p.values, value)
	} else if arguments[0] != nil {
		return errors.New("median and percentile take only numbers. For a time, use unixepoch() of it")
	}
	return nil
}

func (p *percentile) WindowInverse(_ *sqlite.FunctionContext, arguments []driver.Value) error {
	if value, ok := number(arguments[0]); ok {
		i := slices.Index(p.values, value)
		p.values = slices.Delete(p.values, i, i+1)
	}
	return nil
}

func (p *percentile) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	if len(p.values) == 0 {
		return nil, nil
	}
	slices.Sort(p.values)
	place := p.rank / 100 * float64(len(p.values)-1)
	below, above := p.values[int(place)], p.values[int(math.Ceil(place))]
	return below + (above-below)*(place-math.Floor(place)), nil
}

func (*percentile) Final(*sqlite.FunctionContext) {}
