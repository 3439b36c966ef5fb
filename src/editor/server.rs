//! The loop that takes an editor's messages.

use std::io;
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde::Deserialize;
use serde_json::{Value, json};

use super::answers;
use super::documents::{Documents, Uri};
use super::lines::{Lines, Position};
use crate::language::{Session, panics};
use crate::library::Topic;
use crate::support::interrupt::Interrupt;

/// Documents are checked once no message has come for this long, so that quick typing is not checked key by key.
const QUIET_TIME: Duration = Duration::from_millis(50);
/// The protocol's number for sending the whole text with each change.
const FULL_SYNC: u8 = 1;

/// The parameters of all messages that are about one document.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Parameters {
    text_document: TextDocument,
    #[serde(default)]
    position: Position,
    #[serde(default)]
    content_changes: Vec<Change>,
}

#[derive(Deserialize)]
struct TextDocument {
    uri: Uri,
    text: Option<String>,
}

#[derive(Deserialize)]
struct Change {
    text: String,
}

struct Server<'a> {
    documents: Documents<'a>,
    topics: &'a [Topic],
    is_shut_down: bool,
}

/// Serves an editor on the standard streams. Returns whether the editor asked for a shutdown before it disconnected.
pub fn serve(
    start_session: &dyn Fn() -> Session,
    topics: &[Topic],
    interrupt: &Interrupt,
) -> io::Result<bool> {
    let (connection, threads) = Connection::stdio();
    let mut server =
        Server { documents: Documents::new(start_session), topics, is_shut_down: false };
    loop {
        // This returns without joining the threads, since the one that reads may be blocked on its input.
        if interrupt.is_raised() {
            return Ok(false);
        }
        let reply = match connection.receiver.recv_timeout(QUIET_TIME) {
            Ok(Message::Request(request)) => Some(server.respond(request).into()),
            Ok(Message::Notification(notification)) => server.take(notification),
            Ok(Message::Response(_)) => None,
            Err(error) if error.is_timeout() => server.next_findings(),
            Err(_) => break,
        };
        if reply.is_some_and(|reply| connection.sender.send(reply).is_err()) {
            return Ok(false);
        }
    }
    drop(connection);
    threads.join().map(|()| server.is_shut_down)
}

impl Server<'_> {
    fn respond(&mut self, Request { id, method, params }: Request) -> Response {
        // A panic in one answer becomes an error response, so that the server keeps running.
        match panics::contain(|| Ok(self.answer(&method, params))) {
            Ok(Ok(answer)) => Response::new_ok(id, answer),
            Ok(Err(code)) => {
                Response::new_err(id, code as i32, format!("cannot answer {method}: {code:?}"))
            }
            Err(panic) => Response::new_err(id, ErrorCode::InternalError as i32, panic.to_string()),
        }
    }

    fn answer(&mut self, method: &str, parameters: Value) -> Result<Value, ErrorCode> {
        let answer: fn(&answers::Question<'_>) -> Value = match method {
            "initialize" => return Ok(capabilities()),
            "shutdown" => {
                self.is_shut_down = true;
                return Ok(Value::Null);
            }
            "textDocument/completion" => answers::completions,
            "textDocument/signatureHelp" => answers::signature,
            "textDocument/hover" => answers::hover,
            "textDocument/definition" => answers::definitions,
            "textDocument/documentSymbol" => answers::outline,
            "textDocument/semanticTokens/full" => answers::colours,
            _ => return Err(ErrorCode::MethodNotFound),
        };
        let parameters: Parameters =
            serde_json::from_value(parameters).map_err(|_| ErrorCode::InvalidParams)?;
        let Some(check) = self.documents.check(&parameters.text_document.uri) else {
            return Ok(Value::Null);
        };
        let lines = Lines::of(check.script().source.text());
        let offset = lines.offset(parameters.position);
        Ok(answer(&answers::Question {
            check: &check,
            lines,
            offset,
            documents: &self.documents,
            topics: self.topics,
        }))
    }

    fn take(&mut self, notification: Notification) -> Option<Message> {
        let Parameters { text_document, mut content_changes, .. } =
            serde_json::from_value(notification.params).ok()?;
        let uri = &text_document.uri;
        match notification.method.as_str() {
            "textDocument/didOpen" => self.documents.set(uri, Some(text_document.text?)),
            "textDocument/didChange" => self.documents.set(uri, Some(content_changes.pop()?.text)),
            "textDocument/didSave" => self.documents.discard_checks_of_importers(),
            "textDocument/didClose" => {
                self.documents.set(uri, None);
                return Some(publication(uri, json!([])));
            }
            _ => {}
        }
        None
    }

    fn next_findings(&mut self) -> Option<Message> {
        let uri = self.documents.next_to_publish()?;
        let check = panics::contain(|| Ok(self.documents.check(&uri))).ok()??;
        Some(publication(&uri, answers::findings(check.script())))
    }
}

fn publication(uri: &Uri, diagnostics: Value) -> Message {
    Notification::new(
        "textDocument/publishDiagnostics".to_owned(),
        json!({"uri": uri, "diagnostics": diagnostics}),
    )
    .into()
}

fn capabilities() -> Value {
    json!({
        "serverInfo": {"name": "guesswork", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "textDocumentSync": {"openClose": true, "change": FULL_SYNC, "save": true},
            "completionProvider": {"triggerCharacters": [".", ":"]},
            "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
            "hoverProvider": true,
            "definitionProvider": true,
            "documentSymbolProvider": true,
            "semanticTokensProvider": {"legend": {"tokenTypes": answers::TOKEN_TYPES, "tokenModifiers": []}, "full": true},
        },
    })
}
