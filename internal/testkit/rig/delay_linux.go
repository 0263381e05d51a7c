package rig

import (
	"net/netip"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

const (
	tunDevice    = "/dev/net/tun"
	linkCapacity = 4096 // packets in flight from one host
	maxPacket    = 1500
)

// delayedLinks forwards packets between TUN devices after a delay. It replaces netem, which some kernels
// lack.
type delayedLinks struct {
	delay   time.Duration
	devices sync.Map // address to *os.File
	running sync.WaitGroup
}

type packet struct {
	due  time.Time
	data []byte
}

func newDelayedLinks(delay time.Duration) *delayedLinks { return &delayedLinks{delay: delay} }

func (w *delayedLinks) plug(h *Host) error {
	return h.Do(func() error {
		request, err := unix.NewIfreq("eth0")
		if err != nil {
			return err
		}
		request.SetUint16(unix.IFF_TUN | unix.IFF_NO_PI)
		fd, err := unix.Open(tunDevice, unix.O_RDWR|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
		if err != nil {
			return err
		}
		if err := unix.IoctlIfreq(fd, unix.TUNSETIFF, request); err != nil {
			unix.Close(fd)
			return err
		}
		device, wire := os.NewFile(uintptr(fd), tunDevice), make(chan packet, linkCapacity)
		w.devices.Store(h.IP, device)
		w.running.Go(func() { w.take(device, wire) })
		w.running.Go(func() { w.deliver(wire) })
		return nil
	})
}

func (w *delayedLinks) take(device *os.File, wire chan<- packet) {
	defer close(wire)
	for {
		data := make([]byte, maxPacket)
		n, err := device.Read(data)
		if err != nil {
			return
		}
		if isIPv4 := n >= 20 && data[0]>>4 == 4; isIPv4 {
			wire <- packet{time.Now().Add(w.delay), data[:n]}
		}
	}
}

func (w *delayedLinks) deliver(wire <-chan packet) {
	for p := range wire {
		time.Sleep(time.Until(p.due))
		if device, ok := w.devices.Load(netip.AddrFrom4([4]byte(p.data[16:20]))); ok {
			_, _ = device.(*os.File).Write(p.data) // a network may lose it
		}
	}
}

func (w *delayedLinks) close() {
	for _, device := range w.devices.Range {
		device.(*os.File).Close()
	}
	w.running.Wait()
}
