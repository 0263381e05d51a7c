package httpapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"brethren/internal/api"
	"brethren/internal/textfile"
)

// bodyTimeout is how long a client has to send a request's body.
const bodyTimeout = 2 * time.Minute

// limitBody bounds a request's body in size and time. The caller reads it, then calls done.
func limitBody(w http.ResponseWriter, r *http.Request, limit int64) (done func(), err error) {
	if r.ContentLength > limit {
		return nil, tooLarge(limit)
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(bodyTimeout)) // not every writer can
	return func() { _ = control.SetReadDeadline(time.Time{}) }, nil
}

func readBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	done, err := limitBody(w, r, limit)
	if err != nil {
		return nil, err
	}
	defer done()
	return readAtMost(r.Body, limit)
}

func readObject(w http.ResponseWriter, r *http.Request, value any) error {
	data, err := readBody(w, r, api.MaxRequestBytes)
	if err != nil {
		return err
	}
	return decode(data, value)
}

func readAtMost(from io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(from, limit+1))
	if _, over := errors.AsType[*http.MaxBytesError](err); over || int64(len(data)) > limit {
		return nil, tooLarge(limit)
	}
	if err != nil {
		return nil, api.Invalidf("reading the request: %w", err)
	}
	return data, nil
}

func tooLarge(limit int64) error {
	return refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("the request is larger than %d MiB", limit>>20)}
}

// decode reads one JSON object, or none. It refuses unknown fields, which
// catches misspellings and bounds nesting by the shape of the value.
func decode(data []byte, value any) error {
	text, _ := io.ReadAll(textfile.NewReader(bytes.NewReader(data))) // memory cannot fail
	if !utf8.Valid(text) {                                           // the decoder would silently replace those bytes
		return api.Invalidf("the request is not UTF-8, as JSON must be")
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(value)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:]
		if field == "" {
			return api.Invalidf("the request must be a JSON object")
		}
		return api.Invalidf("the field %q cannot be this %.40s", field, mismatch.Value)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return api.Invalidf("the request is not valid: %.200s", strings.TrimPrefix(err.Error(), "json: "))
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return api.Invalidf("the request goes on after its JSON object")
	}
	return nil
}

// decodeRequest treats a time_ms of 0 as "answer at once" if it is the only limit.
func decodeRequest(data []byte) (api.Request, error) {
	var body struct {
		api.Request
		TimeMS *int64 `json:"time_ms"`
	}
	err := decode(data, &body)
	if body.TimeMS != nil && (*body.TimeMS != 0 || body.None()) {
		body.Request.TimeMS = max(*body.TimeMS, 1)
	}
	return body.Request, err
}

// readUpload reads a form with the parts "file" and, optionally, "request".
func readUpload(w http.ResponseWriter, r *http.Request) (request api.Request, err error) {
	done, err := limitBody(w, r, api.MaxFileBytes+api.MaxRequestBytes)
	if err != nil {
		return request, err
	}
	defer done()
	form, err := r.MultipartReader()
	var name string
	var content []byte
	for err == nil {
		part, partErr := form.NextPart()
		switch {
		case partErr != nil:
			err = partErr
		case part.FormName() == "file":
			name = part.FileName()
			content, err = readAtMost(part, api.MaxFileBytes)
		case part.FormName() == "request":
			var data []byte
			data, err = readAtMost(part, api.MaxRequestBytes)
			if err == nil {
				request, err = decodeRequest(data)
			}
		default:
			err = fmt.Errorf("unknown part %.40q", part.FormName())
		}
	}
	if err != io.EOF { //nolint:errorlint // a wrapped EOF is a form that was cut short
		return request, api.Invalidf(`reading a form with the parts "file" and "request": %w`, err)
	}
	if request.File == nil {
		request.File = &api.File{}
	}
	if _, err := textfile.EncodingName(request.File.Encoding); err != nil {
		return request, api.Invalidf("%w", err)
	}
	request.File.Name = cmp.Or(request.File.Name, name)
	request.File.Content, request.Detach = content, true
	return request, nil
}
