package api

import (
	"errors"
	"fmt"
)

// Kind is an error's class, which decides its HTTP status and exit status.
type Kind int

// The kinds of error.
const (
	Failed      Kind = iota
	Invalid          // bad usage or input
	NotFound         // no such search
	Denied           // a missing or wrong secret
	Busy             // a rate or queue limit: try again later
	Unreachable      // the coordinator does not answer, or is shutting down
	Conflict         // an ID is taken, or a search is not in the state that the call needs
)

type kindError struct {
	error
	kind Kind
}

func (e kindError) Unwrap() error { return e.error }

// Errorf formats an error of the given kind.
func Errorf(kind Kind, format string, args ...any) error {
	return kindError{fmt.Errorf(format, args...), kind}
}

// Invalidf formats an error that is caused by bad input. Commands exit with status 2 on it.
func Invalidf(format string, args ...any) error { return Errorf(Invalid, format, args...) }

// KindOf returns the kind of an error, however it has been wrapped.
func KindOf(err error) Kind {
	var kinded kindError
	if errors.As(err, &kinded) {
		return kinded.kind
	}
	return Failed
}
