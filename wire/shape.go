package wire

import (
	"bytes"
	"errors"
	"io"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// The decoder allocates what a message declares before it reads it, and
// recurses as deep as a message nests. These limits lie well above real use.
const (
	maxNesting = 12
	maxValues  = 1 << 17
)

var errShape = errors.New("the message nests too deep, or declares more than it holds")

// checkShape walks a message without building anything.
func checkShape(data []byte) error {
	reader := bytes.NewReader(data)
	decoder := msgpack.GetDecoder()
	defer msgpack.PutDecoder(decoder)
	decoder.Reset(reader)
	budget := min(maxValues, len(data))
	return walk(decoder, reader, 0, &budget)
}

func walk(decoder *msgpack.Decoder, reader *bytes.Reader, nesting int, budget *int) error {
	code, err := decoder.PeekCode()
	if err != nil {
		return err
	}
	var values int
	switch {
	case msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32:
		values, err = decoder.DecodeArrayLen()
	case msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32:
		values, err = decoder.DecodeMapLen()
		values *= 2
	case msgpcode.IsString(code) || msgpcode.IsBin(code):
		length, err := decoder.DecodeBytesLen()
		if err != nil || length > reader.Len() {
			return errShape
		}
		_, err = reader.Seek(int64(length), io.SeekCurrent)
		return err
	case msgpcode.IsExt(code):
		return errShape
	default:
		return decoder.Skip()
	}
	*budget -= values
	if *budget < 0 || nesting >= maxNesting {
		return errShape
	}
	for ; err == nil && values > 0; values-- {
		err = walk(decoder, reader, nesting+1, budget)
	}
	return err
}
