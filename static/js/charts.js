// Draws each <canvas data-chart> with Chart.js. web/charts/chart.py describes the data.
(() => {
  const percent = (share) => `${Number((100 * share).toFixed(1))}%`;
  const number = (value) => value.toLocaleString("en", { maximumFractionDigits: 2 });
  const shortened = (text) => (text.length > 18 ? `${text.slice(0, 17)}…` : text);
  const faded = (colour, alpha) => Chart.helpers.color(colour).alpha(alpha).rgbString();

  // A colour of the page's theme, as an element of this class would have it.
  function colourOf(variable, className = "") {
    const probe = document.body.appendChild(Object.assign(document.createElement("i"), { className }));
    const colour = getComputedStyle(probe).getPropertyValue(variable).trim();
    probe.remove();
    return colour;
  }

  function dataset(spec, series) {
    const colour = series.is_guide ? colourOf("--edge") : colourOf("--tone", series.tone) || colourOf("--accent");
    const common = { label: series.name, data: series.values, borderColor: colour, pointBackgroundColor: colour };
    if (spec.kind === "bar") {
      const backgroundColor = faded(colour, series.intervals.length ? 0.55 : 0.85);
      return { ...common, backgroundColor, hoverBackgroundColor: colour, borderRadius: 3, categoryPercentage: typeof spec.x[0] === "string" ? 0.7 : 0.95, maxBarThickness: 64 };
    }
    return {
      ...common,
      backgroundColor: faded(colour, 0.1),
      borderWidth: series.is_guide ? 1.5 : 2.5,
      borderDash: series.is_guide ? [5, 4] : [],
      fill: !series.is_guide && !series.intervals.length,
      pointRadius: series.is_guide || spec.x.length > 24 ? 0 : 3,
      clip: false,
    };
  }

  // A band along a line, or a whisker on each bar.
  const intervals = (spec) => ({
    id: "intervals",
    afterDatasetDraw({ ctx, scales, data }, { index, meta }) {
      const colour = data.datasets[index].borderColor;
      const ends = spec.series[index].intervals.map((bounds, n) => [meta.data[n].x, ...bounds.map((y) => scales.y.getPixelForValue(y))]);
      ctx.save();
      ctx.beginPath();
      if (spec.kind === "line" && ends.length > 1) {
        for (const [x, low] of ends) ctx.lineTo(x, low);
        for (const [x, , high] of ends.reverse()) ctx.lineTo(x, high);
        ctx.fillStyle = faded(colour, 0.14);
        ctx.fill();
      } else {
        for (const [x, low, high] of ends) {
          ctx.rect(x - 0.75, high, 1.5, low - high);
          for (const y of [low, high]) ctx.rect(x - 6, y - 0.75, 12, 1.5);
        }
        ctx.fillStyle = Chart.defaults.color;
        ctx.fill();
      }
      ctx.restore();
    },
  });

  const mark = (spec) => ({
    id: "mark",
    afterDatasetsDraw({ ctx, scales, chartArea: area }) {
      const x = spec.mark && scales.x.getPixelForValue(spec.mark[0]);
      if (!spec.mark || x < area.left || x > area.right) return;
      ctx.save();
      ctx.fillStyle = Chart.defaults.color;
      for (let y = area.top; y < area.bottom; y += 8) ctx.fillRect(x - 0.5, y, 1, 4);
      ctx.font = Chart.helpers.toFont(Chart.defaults.font).string;
      ctx.textAlign = x > area.right - 90 ? "right" : "left";
      ctx.fillText(spec.mark[1], x + (ctx.textAlign === "left" ? 6 : -6), spec.kind === "bar" ? area.top + 12 : area.bottom - 8);
      ctx.restore();
    },
  });

  function options(spec, documentsUrl) {
    const isNamed = typeof spec.x[0] === "string";
    const isHistogram = spec.kind === "bar" && !isNamed;
    const seconds = (spec.x.at(-1) - spec.x[0]) / 1000;
    const moment = new Intl.DateTimeFormat(undefined, seconds > 4 * 86400 ? { dateStyle: "medium" } : { weekday: "short", hour: "numeric", minute: "2-digit", second: seconds < 600 ? "2-digit" : undefined });
    const xText = spec.is_over_time ? moment.format : number;
    const yText = spec.is_share ? percent : number;
    const linkOf = ([hit]) => hit && spec.series[hit.datasetIndex].links[hit.index];
    const highs = spec.series.flatMap((series) => series.intervals.map(([, high]) => high));
    return {
      animation: false,
      maintainAspectRatio: false,
      layout: { padding: { top: 4, right: 6 } },
      interaction: { mode: "index", intersect: false },
      onHover: (event, hits, chart) => chart.canvas.classList.toggle("leads-on", Boolean(linkOf(hits))),
      onClick(event, hits, chart) {
        const exact = chart.getElementsAtEventForMode(event, "nearest", { intersect: false, axis: "xy" });
        const query = linkOf(exact.length ? exact : hits);
        if (query && event.native.pointerType !== "touch") location.assign(`${documentsUrl}?${query}`); // a tap asks for the tooltip
      },
      scales: {
        x: {
          type: isNamed ? "category" : "linear",
          bounds: spec.kind === "bar" || spec.x_end ? "ticks" : "data",
          offset: isNamed && spec.kind === "bar",
          stacked: isHistogram,
          suggestedMax: spec.x_end ?? undefined,
          grid: { display: false, offset: false },
          title: { display: Boolean(spec.x_title), text: spec.x_title },
          ticks: {
            includeBounds: false,
            maxRotation: isNamed && spec.kind === "bar" ? 50 : 0,
            autoSkip: !(isNamed && spec.kind === "bar"),
            autoSkipPadding: 8,
            maxTicksLimit: isNamed ? 13 : 10,
            precision: spec.x.every(Number.isInteger) ? 0 : undefined,
            callback: (value) => (isNamed ? shortened(spec.x[value]) : xText(value)),
          },
        },
        y: {
          type: spec.is_log ? "logarithmic" : "linear",
          stacked: isHistogram && !spec.is_log,
          min: spec.is_log ? 0.7 : 0,
          suggestedMax: Math.max(0, ...highs),
          border: { display: false },
          title: { display: true, text: spec.y_title + (spec.is_log ? " (log scale)" : "") },
          ticks: {
            maxTicksLimit: 6,
            precision: spec.is_share ? undefined : 0,
            callback: (value) => (spec.is_log && !Number.isInteger(Math.log10(value)) ? null : yText(value)),
          },
        },
      },
      plugins: {
        legend: { display: spec.series.length > 1, align: "end", labels: { usePointStyle: true, boxHeight: 7, boxWidth: 7 } },
        tooltip: {
          filter: ({ raw }) => raw !== null,
          callbacks: {
            title: ([item]) => item && (isNamed ? spec.x[item.dataIndex] : `${spec.x_title} ${xText(spec.x[item.dataIndex])}`.trim()),
            label({ datasetIndex, dataIndex, raw }) {
              const { name, intervals: { [dataIndex]: bounds } } = spec.series[datasetIndex];
              return `${name}: ${yText(raw)}${bounds ? ` (${bounds.map(yText).join(" to ")})` : ""}`;
            },
          },
        },
      },
    };
  }

  function draw(canvas) {
    Chart.getChart(canvas)?.destroy();
    Object.assign(Chart.defaults, { color: colourOf("--quiet"), borderColor: colourOf("--line") });
    Chart.defaults.font.family = getComputedStyle(canvas).fontFamily;
    const spec = JSON.parse(canvas.dataset.chart);
    const chart = new Chart(canvas, {
      type: spec.kind,
      data: { labels: spec.x, datasets: spec.series.map((series) => dataset(spec, series)) },
      options: options(spec, canvas.dataset.documents),
      plugins: [intervals(spec), mark(spec)],
    });
    chart.moveMark = (x) => {
      spec.mark[0] = x;
      chart.draw();
    };
  }

  const drawAll = (within) => within.querySelectorAll("canvas[data-chart]").forEach(draw);
  document.addEventListener("htmx:load", ({ target }) => drawAll(target));
  document.addEventListener("htmx:beforeCleanupElement", ({ target }) => target.matches?.("canvas") && Chart.getChart(target)?.destroy());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawAll(document));
  document.addEventListener("input", ({ target }) => {
    if ("movesMark" in target.dataset) Chart.getChart(document.querySelector("canvas"))?.moveMark(target.valueAsNumber);
  });
})();
