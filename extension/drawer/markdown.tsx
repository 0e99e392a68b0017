import DOMPurify from 'dompurify';
import { Marked } from 'marked';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

const escaped = (text: string): string => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

const marked = new Marked({
  breaks: true,
  // As in the chat, HTML is text. Left to itself, the parser would also pass through what follows a <pre> or <script>.
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    // Loading an image would tell its host, and whatever the agent put into its address.
    image: ({ href, text }) => `<a href="${escaped(href)}">${escaped(text || 'Image')}</a>`,
    checkbox: ({ checked }) => (checked ? '☑ ' : '☐ '),
    // The dialog has headings of its own, which an agent's must not rank among.
    heading({ tokens }) {
      return `<p><strong>${this.parser.parseInline(tokens)}</strong></p>`;
    },
  },
});

const ALLOWED = {
  ALLOWED_TAGS: 'a blockquote br code del em hr li ol p pre strong table tbody td th thead tr ul'.split(' '),
  ALLOWED_ATTR: ['href', 'start', 'align'],
  ADD_URI_SAFE_ATTR: ['start', 'align'],
  ALLOWED_URI_REGEXP: /^(?:https?|mailto):/i,
};

function fragmentOf(text: string): DocumentFragment {
  const html = marked.parse(text, { async: false });
  const fragment = DOMPurify.sanitize(html, { ...ALLOWED, RETURN_DOM_FRAGMENT: true }) ?? new DocumentFragment();
  for (const link of fragment.querySelectorAll('a'))
    Object.assign(link, { target: '_blank', rel: 'noopener noreferrer' });
  // A wide one scrolls, so the keyboard has to reach it.
  for (const table of fragment.querySelectorAll('table')) table.tabIndex = 0;
  for (const block of fragment.children) block.setAttribute('dir', 'auto');
  return fragment;
}

export function Markdown({ text }: { text: string }): VNode {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => box.current?.replaceChildren(fragmentOf(text)), [text]);
  return <div class="markdown" ref={box} />;
}
