import { median, type Row } from './results.ts';

const COLOURS = ['#e5484d', '#8b8d98', '#0090ff', '#30a46c'];
const [LABELS, BARS, BAR, GAP] = [150, 480, 14, 14];

/** Medians as bars, a group for each row. Each group has a scale of its own, as sizes differ twentyfold. */
export function barChart(title: string, rows: Row[], columns: string[]): string {
  let top = 34;
  const groups = rows.map(({ what, samples }) => {
    const shown = columns.filter((column) => samples[column]);
    const longest = Math.max(...shown.map((column) => median(samples[column])));
    const label = `<text y="${top + BAR - 3}">${what}</text>`;
    const bars = shown.map((column) => {
      const value = median(samples[column]);
      const width = Math.round((value / longest) * BARS);
      const colour = COLOURS[columns.indexOf(column)];
      top += BAR + 2;
      return `<rect x="${LABELS}" y="${top - BAR - 2}" width="${width}" height="${BAR}" rx="2" fill="${colour}"/><text x="${LABELS + width + 6}" y="${top - 5}">${column} ${Math.round(value)}</text>`;
    });
    top += GAP;
    return [label, ...bars].join('\n');
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-12 0 ${LABELS + BARS + 140} ${top}" font-family="sans-serif" font-size="12">
<title>${title}</title>
<rect x="-12" width="100%" height="100%" fill="#fff"/>
<text y="20" font-size="14" font-weight="bold">${title}</text>
${groups.join('\n')}
</svg>
`;
}
