const LIGHTS = {
  morning: { sky: ["#9cc4e8", "#fde6c4"], sun: { x: 90, y: 215, fill: "#ffe08a" }, shade: 0.06 },
  noon: { sky: ["#4f9fe0", "#d6efff"], sun: { x: 560, y: 75, fill: "#ffd93b" }, shade: 0 },
  evening: { sky: ["#4b4a8f", "#ffab66"], sun: { x: 745, y: 300, fill: "#ffde9c" }, shade: 0.22 },
} as const;

const PANELS_PER_ROW = 4;

function repeat(count: number, draw: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => draw(index)).join("");
}

function panel(index: number): string {
  const [x, y] = [(index % PANELS_PER_ROW) * 66, Math.floor(index / PANELS_PER_ROW) * 46];
  return `<g transform="translate(${x} ${y})"><rect width="60" height="40" fill="#1d3b6e" stroke="#dfe7ee" stroke-width="2"/>
    <path d="M20 0v40M40 0v40M0 20h60" stroke="#6e93c9"/></g>`;
}

function shed(panels: number): string {
  return `<rect x="150" y="305" width="290" height="135" fill="#b9814f"/>
    ${repeat(6, (board) => `<path d="M150 ${324 + board * 20}h290" stroke="#9c6a3e" stroke-width="2"/>`)}
    <path d="M440 440V305l42-100 48 100v122z" fill="#93623a"/>
    <path d="M128 312l44-116h310l-36 116z" fill="#8c3f32"/>
    <path d="M482 196l56 114" stroke="#6f3026" stroke-width="8"/>
    <g transform="translate(194 210) skewX(-19)">${repeat(panels, panel)}</g>
    <rect x="190" y="340" width="58" height="100" fill="#2f6b47"/><circle cx="238" cy="393" r="3" fill="#f2b632"/>
    <rect x="300" y="342" width="92" height="54" fill="#cfe8f5" stroke="#fff" stroke-width="5"/>
    <path d="M346 342v54" stroke="#fff" stroke-width="4"/>`;
}

function appleTree(): string {
  const apples = [
    [610, 290],
    [660, 250],
    [690, 310],
    [640, 325],
    [625, 255],
  ];
  return `<path d="M638 445l6-120h16l6 120z" fill="#6b4a2f"/>
    <g fill="#3f8a4a"><circle cx="650" cy="272" r="58"/><circle cx="612" cy="310" r="42"/><circle cx="688" cy="310" r="42"/></g>
    ${apples.map(([x = 0, y = 0]) => `<circle cx="${x}" cy="${y}" r="7" fill="#d9452f"/>`).join("")}`;
}

function raisedBed(index: number): string {
  const blossom = ["#e8503a", "#f2b632", "#b56ad1"][index] ?? "#fff";
  const plant = (place: number): string => `<g transform="translate(${22 + place * 39})">
    <path d="M0 0q-20-8-16-24q14 4 16 24q2-20 16-24q4 16-16 24v-30" fill="#2e7d3c" stroke="#2e7d3c" stroke-width="2"/>
    <circle cy="-32" r="7" fill="${blossom}"/></g>`;
  return `<g transform="translate(${50 + index * 250} 492)">${repeat(5, plant)}
    <rect width="200" height="34" rx="3" fill="#7a5233"/><path d="M0 17h200" stroke="#5f3f26" stroke-width="2"/></g>`;
}

/** A shed with solar panels, on a canvas of 800 by 600. */
export function garden(light: keyof typeof LIGHTS, panels: number): string {
  const { sky, sun, shade } = LIGHTS[light];
  return `<linearGradient id="sky" x2="0" y2="1"><stop stop-color="${sky[0]}"/><stop offset="1" stop-color="${sky[1]}"/></linearGradient>
    <rect width="800" height="400" fill="url(#sky)"/>
    <g fill="${sun.fill}"><circle cx="${sun.x}" cy="${sun.y}" r="62" fill-opacity="0.3"/><circle cx="${sun.x}" cy="${sun.y}" r="40"/></g>
    <path d="M130 120a26 26 0 0 1 18-44a38 38 0 0 1 70-8a28 28 0 0 1 26 52z" fill="#fff" fill-opacity="0.85"/>
    <path d="M0 350q150-70 330-10t470-10v270H0z" fill="#8fbf7a"/>
    <path d="M0 410q400-50 800 0v190H0z" fill="#67a857"/>
    ${shed(panels)}${appleTree()}${repeat(3, raisedBed)}
    <rect width="800" height="600" fill="#2a1848" fill-opacity="${shade}"/>`;
}
