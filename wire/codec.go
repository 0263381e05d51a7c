package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"

	"github.com/vmihailenco/msgpack/v5"

	"brethren/internal/game"
	"brethren/internal/game/job"
)

// Encode writes one of this package's messages as msgpack.
func Encode(message any) []byte {
	var buffer bytes.Buffer
	buffer.Grow(512)
	encoder := msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(&buffer)
	encoder.UseCompactInts(true)
	if err := encoder.Encode(message); err != nil {
		panic(fmt.Sprintf("encoding %T: %v", message, err)) // only a wrong type can fail
	}
	return buffer.Bytes()
}

// Decode reads an untrusted message.
func Decode(data []byte, message any) (err error) {
	defer func() {
		// The library panics on some values of the wrong type, such as a nil for a string.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("decoding %T: %v", message, cause)
		}
	}()
	err = checkShape(data)
	if err == nil {
		err = msgpack.Unmarshal(data, message)
	}
	if err != nil {
		return fmt.Errorf("decoding %T: %w", message, err)
	}
	return nil
}

// Lists of children have hundreds of structs, and the search waits while they are encoded. As one byte
// string they cost a twentieth as much.
func init() { msgpack.Register([]job.Child(nil), encodeChildren, decodeChildren) }

const childSize = 9

func encodeChildren(encoder *msgpack.Encoder, value reflect.Value) error {
	children := value.Interface().([]job.Child)
	packed := make([]byte, 0, len(children)*childSize)
	for _, child := range children {
		packed = binary.LittleEndian.AppendUint32(packed, uint32(child.Move))
		packed = binary.LittleEndian.AppendUint16(packed, uint16(child.Depth))
		packed = binary.LittleEndian.AppendUint16(packed, uint16(child.Reduced))
		packed = append(packed, 0)
		if child.Optional {
			packed[len(packed)-1] = 1
		}
	}
	return encoder.EncodeBytes(packed)
}

func decodeChildren(decoder *msgpack.Decoder, value reflect.Value) error {
	packed, err := decoder.DecodeBytes()
	if err != nil {
		return err
	}
	if len(packed)%childSize != 0 {
		return errors.New("a list of moves is cut short")
	}
	var children []job.Child
	for ; len(packed) > 0; packed = packed[childSize:] {
		children = append(children, job.Child{
			Move:     game.Move(binary.LittleEndian.Uint32(packed)),
			Depth:    game.Depth(int16(binary.LittleEndian.Uint16(packed[4:]))),
			Reduced:  game.Depth(int16(binary.LittleEndian.Uint16(packed[6:]))),
			Optional: packed[8] != 0,
		})
	}
	value.Set(reflect.ValueOf(children))
	return nil
}
