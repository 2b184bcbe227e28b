/** A chart that exactdice has drawn, shape by shape. */
import type { Chart, Drawing, Shape } from "../engine/protocol";

const BOLDER = 1.6; // lines that suit print are faint on a screen

function element(shape: Shape) {
  switch (shape.kind) {
    case "Box":
      return <rect x={shape.x} y={shape.y} width={shape.width} height={shape.height} style={{ fill: shape.fill }} />;
    case "Stroke":
      return (
        <polyline
          points={shape.points.join(" ")}
          stroke-width={shape.weight * BOLDER}
          stroke-dasharray={shape.dash.map((length) => length * BOLDER).join(" ")}
          style={{ stroke: shape.colour }}
        />
      );
    case "Words":
      return (
        <text x={shape.x} y={shape.y} dy="0.35em" text-anchor={shape.anchor} style={{ fill: shape.colour }}>
          {shape.text}
        </text>
      );
  }
}

function Drawn({ drawing, width, label }: { drawing: Drawing; width: string; label: string }) {
  return (
    <svg
      class={width}
      viewBox={`0 0 ${drawing.width} ${drawing.height}`}
      font-size={drawing.size}
      role="img"
      aria-label={label}
    >
      {drawing.shapes.map(element)}
    </svg>
  );
}

export function ChartView({ chart }: { chart: Chart }) {
  const label = `Chart: ${chart.title || chart.axis || "chances"}`;
  return (
    <div class="chart">
      {chart.title && <h3>{chart.title}</h3>}
      <Drawn drawing={chart.wide} width="wide" label={label} />
      <Drawn drawing={chart.narrow} width="narrow" label={label} />
    </div>
  );
}
