import { Component, type ComponentChildren, render } from 'preact';
import baseCss from '../ui/base.css?inline';
import { report } from './guarded.ts';
import pageCss from './page.css?inline';

/** A sheet that is built in script needs no `unsafe-inline` in a content security policy. */
export function styleSheet(css: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}

const baseSheet = styleSheet(baseCss);

class Boundary extends Component<{ children: ComponentChildren }, { failed: boolean }> {
  override componentDidCatch(error: unknown): void {
    report(error);
    this.setState({ failed: true });
  }

  override render(): ComponentChildren {
    return this.state.failed ? null : this.props.children;
  }
}

/** An element that draws `content` in its own shadow root until `mounted` aborts. The caller places it. */
export function mount(content: ComponentChildren, mounted: AbortSignal, ...sheets: CSSStyleSheet[]): HTMLElement {
  const host = document.createElement('claw-ui');
  const root = host.attachShadow({ mode: 'open' });
  root.adoptedStyleSheets = [baseSheet, ...sheets];
  render(<Boundary>{content}</Boundary>, root);
  mounted.addEventListener('abort', () => {
    // Removing the node alone would leave its subscriptions alive.
    render(null, root);
    host.remove();
  });
  return host;
}

export function addPageStyles(signal: AbortSignal): void {
  const sheet = styleSheet(pageCss);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  signal.addEventListener('abort', () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
  });
}
