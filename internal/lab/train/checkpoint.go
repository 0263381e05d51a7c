package train

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"os"

	"github.com/natefinch/atomic"
)

// A checkpoint's file is this line, a SHA-256 of the rest, and a gob.
const (
	checkpointMagic   = "BRETHREN CHECKPOINT "
	checkpointVersion = "1\n"
)

// checkpoint is all that a run needs to go on as if it had never stopped.
type checkpoint struct {
	Recipe                Recipe
	Data                  uint32 // the samples' checksum
	Step                  int
	Weights, Mean, Square []float32
}

func (c *checkpoint) save(path string) error {
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(c); err != nil {
		return err
	}
	sum := sha256.Sum256(body.Bytes())
	file := append(append([]byte(checkpointMagic+checkpointVersion), sum[:]...), body.Bytes()...)
	if err := atomic.WriteFile(path, bytes.NewReader(file)); err != nil {
		return fmt.Errorf("saving the checkpoint %s: %w", path, err)
	}
	return nil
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
		return nil, errors.New("not a checkpoint of brethren-lab train")
	}
	rest, ok = bytes.CutPrefix(rest, []byte(checkpointVersion))
	if !ok {
		return nil, errors.New("the checkpoint has a format version that this program does not read")
	}
	if len(rest) < sha256.Size || sha256.Sum256(rest[sha256.Size:]) != [sha256.Size]byte(rest) {
		return nil, errors.New("the checkpoint is damaged: its checksum is wrong")
	}
	c := new(checkpoint)
	return c, gob.NewDecoder(bytes.NewReader(rest[sha256.Size:])).Decode(c)
}
