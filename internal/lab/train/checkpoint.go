package train

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"

	"brethren/internal/outfile"
)

// A checkpoint's file is a line with the magic and the version, a SHA-256 of the rest, and a gob.
// Version 1 has no king buckets and no Counts.
const (
	checkpointMagic   = "BRETHREN CHECKPOINT "
	checkpointVersion = "2\n"
)

const randomOrigin = "random weights"

var errNotACheckpoint = errors.New("not a checkpoint of brethren-lab train")

// checkpoint is all that a run needs to continue as if it had never stopped.
type checkpoint struct {
	Recipe Recipe
	// Origin is what the run started from: Config.From, or randomOrigin. It is empty if the file does not say.
	Origin string
	// Counts has the samples that each data file held when the run began. The files may have grown.
	Counts                []int64
	Data                  uint32 // those samples' checksum
	Step                  int
	Weights, Mean, Square []float32 // each is a layers.all
}

func (c *checkpoint) save(path string) error {
	var body bytes.Buffer
	body.Grow(3 * 7 * len(c.Weights)) // gob needs up to 7 bytes for a float32
	if err := gob.NewEncoder(&body).Encode(c); err != nil {
		return err
	}
	sum := sha256.Sum256(body.Bytes())
	header := append([]byte(checkpointMagic+checkpointVersion), sum[:]...)
	return outfile.Write(path, 0o644, func(w io.Writer) error {
		_, err := io.Copy(w, io.MultiReader(bytes.NewReader(header), &body))
		return err
	})
}

func loadCheckpoint(path string) (*checkpoint, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	c, err := decodeCheckpoint(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func decodeCheckpoint(file []byte) (*checkpoint, error) {
	rest, ok := bytes.CutPrefix(file, []byte(checkpointMagic))
	if !ok {
		return nil, errNotACheckpoint
	}
	if !bytes.HasPrefix(rest, []byte(checkpointVersion)) && !bytes.HasPrefix(rest, []byte("1\n")) {
		return nil, errors.New("the checkpoint has a format version that this program does not read")
	}
	rest = rest[len(checkpointVersion):]
	if len(rest) < sha256.Size || sha256.Sum256(rest[sha256.Size:]) != [sha256.Size]byte(rest) {
		return nil, errors.New("the checkpoint is damaged: its checksum is wrong")
	}
	c := &checkpoint{Recipe: Recipe{KingBuckets: 1}}
	if err := gob.NewDecoder(bytes.NewReader(rest[sha256.Size:])).Decode(c); err != nil {
		return nil, err
	}
	return c, c.Recipe.check()
}
