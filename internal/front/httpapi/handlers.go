package httpapi

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"net/http"
	"strings"

	"brethren/internal/api"
)

type startedBody struct {
	ID string `json:"id"`
}

type listBody struct {
	Searches []api.Summary `json:"searches"`
}

func (s *server) status(w http.ResponseWriter, r *http.Request) error {
	status, err := s.backend.Status(r.Context())
	return answer(w, status, err)
}

func (s *server) list(w http.ResponseWriter, r *http.Request) error {
	searches, err := s.backend.Searches(r.Context())
	return answer(w, listBody{searches}, err)
}

func (s *server) latest(w http.ResponseWriter, r *http.Request) error {
	report, err := s.backend.Latest(r.Context(), r.PathValue("id"))
	return answer(w, report, err)
}

func (s *server) tree(w http.ResponseWriter, r *http.Request) error {
	tree, err := s.backend.Tree(r.Context(), r.PathValue("id"))
	return answer(w, tree, err)
}

func (s *server) start(w http.ResponseWriter, r *http.Request) error {
	data, err := readBody(w, r, api.MaxRequestBytes)
	if err != nil {
		return err
	}
	request, err := decodeRequest(data)
	if err != nil {
		return err
	}
	return s.launch(w, r, request)
}

func (s *server) startFile(w http.ResponseWriter, r *http.Request) error {
	request, err := readUpload(w, r)
	if err != nil {
		return err
	}
	return s.launch(w, r, request)
}

// pollLeaseMS is how long a search with no stream lives after it was last asked about.
const pollLeaseMS = 60_000

// launch starts a search. A client that accepts events gets them at once, which
// saves a game a round trip. Any other gets the ID, and keeps the search by polling.
func (s *server) launch(w http.ResponseWriter, r *http.Request, request api.Request) error {
	request.Client = strings.TrimSpace(fmt.Sprintf("%.60s", cmp.Or(request.Client, r.UserAgent())) + " at " + hostOf(r.RemoteAddr))
	if strings.Contains(r.Header.Get("Accept"), eventStream) {
		return s.stream(w, r, request.IsGame(), func() (api.Stream, error) { return s.backend.Start(r.Context(), request) })
	}
	id, err := s.backend.Launch(request, pollLeaseMS)
	if err == nil {
		w.Header().Set("Location", prefix+"/searches/"+id)
	}
	return answer(w, startedBody{id}, err)
}

func (s *server) events(w http.ResponseWriter, r *http.Request) error {
	return s.stream(w, r, false, func() (api.Stream, error) { return s.backend.Attach(r.Context(), r.PathValue("id")) })
}

// stop answers with the search's result.
func (s *server) stop(w http.ResponseWriter, r *http.Request) error {
	if err := s.backend.Stop(r.Context(), r.PathValue("id")); err != nil {
		return err
	}
	return s.latest(w, r)
}

func (s *server) resume(w http.ResponseWriter, r *http.Request) error {
	var limits api.Limits
	if err := readObject(w, r, &limits); err != nil {
		return err
	}
	id := r.PathValue("id")
	return answer(w, startedBody{id}, s.backend.Resume(r.Context(), id, limits))
}

func (s *server) delete(w http.ResponseWriter, r *http.Request) error {
	return answer(w, struct{}{}, s.backend.Delete(r.Context(), r.PathValue("id")))
}

func (s *server) ponderHit(w http.ResponseWriter, r *http.Request) error {
	id := r.PathValue("id")
	return answer(w, startedBody{id}, s.backend.PonderHit(r.Context(), id))
}

func (s *server) trial(w http.ResponseWriter, r *http.Request) error {
	var trial api.Trial
	if err := readObject(w, r, &trial); err != nil {
		return err
	}
	if s.Measure == nil {
		return api.Errorf(api.NotFound, "this coordinator runs no trials")
	}
	measurement, err := s.Measure(r.Context(), trial)
	return answer(w, measurement, err)
}

func (s *server) output(w http.ResponseWriter, r *http.Request) error {
	w.Header().Set("Content-Type", "text/plain") // in the encoding of the uploaded file
	body := &download{to: w}
	return body.end(s.backend.Output(r.Context(), r.PathValue("id"), body))
}

// dump writes each batch after its length.
func (s *server) dump(w http.ResponseWriter, r *http.Request) error {
	w.Header().Set("Content-Type", "application/octet-stream")
	body := &download{to: w}
	return body.end(s.backend.Dump(r.Context(), func(packed []byte) error {
		_, err := body.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(packed))), packed...))
		return err
	}))
}

func (s *server) load(w http.ResponseWriter, r *http.Request) error {
	packed, err := readBody(w, r, api.MaxBatchBytes)
	if err != nil {
		return err
	}
	return answer(w, struct{}{}, s.backend.Load(r.Context(), packed))
}

// download is a response body that can fail after its first bytes are sent.
type download struct {
	to    http.ResponseWriter
	begun bool
}

func (d *download) Write(data []byte) (int, error) {
	d.begun = true
	return d.to.Write(data)
}

// end breaks the connection if it is too late for an error status, so that the
// client does not mistake a truncated body for a complete one.
func (d *download) end(err error) error {
	if err != nil && d.begun {
		panic(http.ErrAbortHandler)
	}
	return err
}
