package scaling

import (
	"errors"
	"fmt"
	"image/color"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"brethren/internal/api"
	"brethren/internal/lab/estimate"
	"brethren/internal/outfile"
)

// CheckChartName refuses a name that Chart could not write, before the runs do.
func CheckChartName(path string) error {
	if !slices.Contains([]string{".png", ".svg", ".pdf"}, strings.ToLower(filepath.Ext(path))) {
		return api.Invalidf("the chart's name must end in .png, .svg or .pdf: %s", path)
	}
	return nil
}

// Chart draws the gains that were measured against the ideal line. A method, such as "emulated", goes into the title.
func Chart(path, method string, summaries []Summary) error {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = "What more workers are worth", "Workers", "Gain, with 95% interval"
	if method != "" {
		p.Title.Text += " (" + method + ")"
	}
	p.Legend.Top, p.Legend.Left = true, true
	p.X.Scale, p.Y.Scale = plot.LogScale{}, plot.LogScale{}
	base, largest := float64(summaries[0].Workers), float64(summaries[len(summaries)-1].Workers)
	var across, up plot.ConstantTicks
	for _, s := range summaries {
		across = append(across, plot.Tick{Value: float64(s.Workers), Label: strconv.Itoa(s.Workers)})
	}
	for gain := 0.5; gain <= 2*largest/base; gain *= 2 {
		up = append(up, plot.Tick{Value: gain, Label: fmt.Sprintf("%g×", gain)})
	}
	p.X.Tick.Marker, p.Y.Tick.Marker = across, up
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 228}, color.Gray{Y: 228}
	ideal, err := plotter.NewLine(plotter.XYs{{X: base, Y: 1}, {X: largest, Y: largest / base}})
	if err != nil {
		return err
	}
	ideal.Color, ideal.Dashes = color.Gray{Y: 120}, []vg.Length{4, 3}
	p.Add(grid, ideal)
	p.Legend.Add("ideal", ideal)
	if err := errors.Join(
		addSeries(p, "time to solution", color.RGBA{0x2e, 0x8b, 0x57, 0xff}, summaries, func(s Summary) estimate.Estimate { return s.SolveSpeedUp }),
		addSeries(p, "time to depth", color.RGBA{0xd1, 0x5b, 0x18, 0xff}, summaries, func(s Summary) estimate.Estimate { return s.SpeedUp }),
		addSeries(p, "nodes per second", color.RGBA{0x33, 0x6f, 0xb5, 0xff}, summaries, func(s Summary) estimate.Estimate { return s.Speed }),
	); err != nil {
		return err
	}
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = p.X.Min/1.1, p.X.Max*1.1, p.Y.Min/1.1, p.Y.Max*1.1
	image, err := p.WriterTo(16*vg.Centimeter, 10*vg.Centimeter, strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if err != nil {
		return err
	}
	return outfile.Write(path, 0o666, func(w io.Writer) error {
		_, err := image.WriteTo(w)
		return err
	})
}

// longestBar is the factor at which an interval is cut off. That of two or three positions may reach zero, which a log axis cannot show.
const longestBar = 10

func addSeries(p *plot.Plot, name string, shade color.Color, summaries []Summary, figure func(Summary) estimate.Estimate) error {
	var data struct {
		plotter.XYs
		plotter.YErrors
	}
	for _, s := range summaries {
		e := figure(s)
		if e.Mean == 0 {
			return nil // not measured at every size
		}
		data.XYs = append(data.XYs, plotter.XY{X: float64(s.Workers), Y: e.Mean})
		data.YErrors = append(data.YErrors, struct{ Low, High float64 }{e.Mean - max(e.Low, e.Mean/longestBar), min(e.High, e.Mean*longestBar) - e.Mean})
	}
	line, points, err := plotter.NewLinePoints(data.XYs)
	if err != nil {
		return err
	}
	bars, err := plotter.NewYErrorBars(data)
	if err != nil {
		return err
	}
	line.Color, line.Width, points.Color, points.Shape, bars.Color = shade, 1.5, shade, draw.CircleGlyph{}, shade
	p.Add(line, points, bars)
	p.Legend.Add(name, line, points)
	return nil
}
