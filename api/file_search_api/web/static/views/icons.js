// Line icons on a 24-unit grid. They are decoration: a control that has only an icon carries a label.

const RING = "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0";
const PATHS = {
  alert: "M12 4 2.8 19.5h18.4L12 4ZM12 10v4.5M12 17v.01",
  ask: "M4 5h16v11h-8l-4.5 4v-4H4V5ZM8 9h8M8 12.5h5",
  back: "M19 12H5M11 6l-6 6 6 6",
  check: "m5 12.5 4.5 4.5L19 7.5",
  chevron: "m7 10 5 5 5-5",
  close: "M6 6l12 12M18 6 6 18",
  code: "m8 7-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
  copy: "M9 9h11v11H9V9ZM15 5.5V4H4v11h1.5",
  download: "M12 4v11M7.5 10.5 12 15l4.5-4.5M4 15v5h16v-5",
  error: `${RING}M12 7.5V13M12 16.3v.01`,
  file: "M6 3h8l5 5v13H6V3ZM14 3v5h5",
  folder: "M3 5.5h6.5l2 2.5H21v11H3V5.5Z",
  info: `${RING}M12 11v5.5M12 7.7v.01`,
  key: "M12 15a4 4 0 1 1-8 0 4 4 0 0 1 8 0M11 12l8.5-8.5M16 7l3 3",
  link: "M6 5v6a3 3 0 0 0 3 3h10M15 10l4 4-4 4",
  logo: "M4 5.5h16M4 12h4M4 18.5h5M17.5 17l3.5 3.5M18.5 14a4 4 0 1 1-8 0 4 4 0 0 1 8 0",
  moon: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5Z",
  next: "m10 7 5 5-5 5",
  plus: "M12 5v14M5 12h14",
  previous: "m14 7-5 5 5 5",
  search: "M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0M15.5 15.5l5 5",
  sliders: "M4 8h9M17 8h3M4 16h3M11 16h9M17 8a2 2 0 1 1-4 0 2 2 0 0 1 4 0M11 16a2 2 0 1 1-4 0 2 2 0 0 1 4 0",
  sun: "M16 12a4 4 0 1 1-8 0 4 4 0 0 1 8 0M12 2.5v2M12 19.5v2M2.5 12h2M19.5 12h2M5.3 5.3l1.4 1.4M17.3 17.3l1.4 1.4M5.3 18.7l1.4-1.4M17.3 6.7l1.4-1.4",
  table: "M4 5h16v14H4V5ZM4 10h16M4 14.5h16M10 5v14",
  tag: "M4 4h7.5l8.5 8.5-7.5 7.5L4 11.5V4ZM8.3 8.3v.01",
  trash: "M4 7h16M9.5 7V4h5v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  upload: "M12 15V4M7.5 8.5 12 4l4.5 4.5M4 15v5h16v-5",
  zoom: "M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0M15.5 15.5l5 5M10.5 8v5M8 10.5h5",
};
const SVG = "http://www.w3.org/2000/svg";

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
