//! The conversation with the editor.

use std::collections::HashMap;
use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender, select};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    self as notice, DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument,
    Notification as _,
};
use lsp_types::request::{
    self, CodeActionRequest, CodeLensRequest, DocumentSymbolRequest, ExecuteCommand,
    InlayHintRequest, Request as _,
};
use lsp_types::{
    ClientCapabilities, Diagnostic, DocumentSymbolResponse, ExecuteCommandParams, LogMessageParams,
    MessageType, PublishDiagnosticsParams, Uri,
};
use serde_json::{Value, json};

use super::document::Document;
use super::offers::{self, SHOW};
use super::remarks::{FileRemarks, Remarks};
use super::show;

/// The editor sends a document's whole text at each change.
const FULL_SYNC: u8 = 1;

/// An editor with no lenses gets their text as hints at the end of the line.
pub(super) fn capabilities(client: &ClientCapabilities) -> Value {
    json!({
        "textDocumentSync": FULL_SYNC,
        "codeLensProvider": {},
        "inlayHintProvider": !has_lenses(client),
        "codeActionProvider": true,
        "documentSymbolProvider": cfg!(feature = "runtime"),
        "executeCommandProvider": { "commands": [SHOW] },
    })
}

fn has_lenses(client: &ClientCapabilities) -> bool {
    client.text_document.as_ref().is_some_and(|it| it.code_lens.is_some())
}

pub(super) struct Server {
    incoming: Receiver<Message>,
    outgoing: Arc<Sender<Message>>,
    client: ClientCapabilities,
    /// By their URIs.
    documents: HashMap<String, (Uri, Document)>,
    remarks: Remarks,
    /// Until the first run is read, requests for hints wait: some editors never ask again.
    waiting: Option<Vec<Request>>,
    requests_sent: i32,
    is_shut_down: bool,
}

impl Server {
    pub(super) fn new(connection: Connection, client: ClientCapabilities) -> Self {
        let (documents, remarks) = Default::default();
        let (incoming, outgoing) = (connection.receiver, Arc::new(connection.sender));
        Self {
            incoming,
            outgoing,
            client,
            documents,
            remarks,
            waiting: Some(Vec::new()),
            requests_sent: 0,
            is_shut_down: false,
        }
    }

    /// Returns whether the editor asked it to shut down before it left.
    pub(super) fn run(mut self, runs: &Receiver<Remarks>) -> anyhow::Result<bool> {
        loop {
            select! {
                recv(self.incoming) -> message => match message {
                    Ok(Message::Request(request)) => self.take_request(request),
                    Ok(Message::Notification(notification)) => self.take(notification),
                    Ok(Message::Response(_)) => {}
                    // The reader stops after `exit`.
                    Err(_) => return Ok(self.is_shut_down),
                },
                recv(runs) -> remarks => self.take_run(remarks.map_err(|_| anyhow::anyhow!("runs are no longer followed"))?),
            }
        }
    }

    /// If the editor has gone, the reader finds that out too.
    fn send(&self, message: impl Into<Message>) {
        _ = self.outgoing.send(message.into());
    }

    fn notify<N: notice::Notification>(&self, parameters: N::Params) {
        self.send(Notification::new(N::METHOD.to_owned(), parameters));
    }

    fn log(&self, message: String) {
        self.notify::<notice::LogMessage>(LogMessageParams { typ: MessageType::INFO, message });
    }

    fn take_request(&mut self, request: Request) {
        match (&mut self.waiting, &*request.method) {
            (Some(waiting), InlayHintRequest::METHOD) => return waiting.push(request),
            (_, request::Shutdown::METHOD) => self.stop_waiting(),
            _ => {}
        }
        let response = self.answer(request);
        self.send(response);
    }

    fn stop_waiting(&mut self) {
        self.waiting.take().into_iter().flatten().for_each(|request| self.take_request(request));
    }

    fn take_run(&mut self, remarks: Remarks) {
        if self.is_shut_down {
            return;
        }
        self.remarks = remarks;
        self.stop_waiting();
        self.remarks.news.iter().for_each(|news| self.log(news.clone()));
        self.documents.values().for_each(|(uri, _)| self.publish(uri));
        let workspace = self.client.workspace.clone().unwrap_or_default();
        let refreshes = [
            (
                workspace.code_lens.and_then(|it| it.refresh_support),
                request::CodeLensRefresh::METHOD,
            ),
            (
                workspace.inlay_hint.and_then(|it| it.refresh_support),
                request::InlayHintRefreshRequest::METHOD,
            ),
        ];
        for (_, method) in
            refreshes.into_iter().filter(|(is_supported, _)| *is_supported == Some(true))
        {
            self.requests_sent += 1;
            self.send(Request::new(self.requests_sent.into(), method.to_owned(), ()));
        }
    }

    fn take(&mut self, Notification { method, params }: Notification) {
        match self.change_document(&method, params) {
            Ok(uri) => uri.iter().for_each(|uri| self.publish(uri)),
            Err(error) => self.log(format!("{method} is passed over: {error}")),
        }
    }

    /// Gives the document that has changed, if any has.
    fn change_document(
        &mut self,
        method: &str,
        parameters: Value,
    ) -> serde_json::Result<Option<Uri>> {
        Ok(Some(match method {
            DidOpenTextDocument::METHOD => {
                let item = read::<DidOpenTextDocument>(parameters)?.text_document;
                let document = Document::new(&item.uri, item.language_id, item.version, item.text);
                self.documents.insert(item.uri.as_str().to_owned(), (item.uri.clone(), document));
                item.uri
            }
            DidChangeTextDocument::METHOD => {
                let mut change = read::<DidChangeTextDocument>(parameters)?;
                let known = self.documents.get_mut(change.text_document.uri.as_str());
                if let Some(((_, document), last)) = known.zip(change.content_changes.pop()) {
                    (document.version, document.text) = (change.text_document.version, last.text);
                }
                change.text_document.uri
            }
            DidCloseTextDocument::METHOD => {
                let uri = read::<DidCloseTextDocument>(parameters)?.text_document.uri;
                self.documents.remove(uri.as_str());
                uri
            }
            _ => return Ok(None),
        }))
    }

    fn document(&self, uri: &Uri) -> Option<&Document> {
        self.documents.get(uri.as_str()).map(|(_, document)| document)
    }

    fn remarks_of(&self, uri: &Uri) -> Vec<&FileRemarks> {
        self.document(uri).into_iter().flat_map(|document| self.remarks.of(document)).collect()
    }

    fn publish(&self, uri: &Uri) {
        let problems = self
            .remarks_of(uri)
            .into_iter()
            .flat_map(|file| &file.problems)
            .map(|it| it.content.clone());
        let document = self.document(uri);
        let diagnostics = document.and_then(syntax_error).into_iter().chain(problems).collect();
        let parameters =
            PublishDiagnosticsParams::new(uri.clone(), diagnostics, document.map(|it| it.version));
        self.notify::<notice::PublishDiagnostics>(parameters);
    }

    fn answer(&mut self, request: Request) -> Response {
        let refuse = |code: ErrorCode, why: &str| {
            Response::new_err(request.id.clone(), code as i32, why.to_owned())
        };
        match &*request.method {
            _ if self.is_shut_down => refuse(ErrorCode::InvalidRequest, "the server is shut down"),
            request::Shutdown::METHOD => {
                self.is_shut_down = true;
                Response::new_ok(request.id, ())
            }
            CodeLensRequest::METHOD => respond::<CodeLensRequest>(request, |it| {
                Ok(Some(offers::lenses(&self.remarks_of(&it.text_document.uri))))
            }),
            InlayHintRequest::METHOD => respond::<InlayHintRequest>(request, |it| {
                Ok(Some(offers::hints(&self.remarks_of(&it.text_document.uri), &it.range)))
            }),
            CodeActionRequest::METHOD => respond::<CodeActionRequest>(request, |it| {
                let files = self.remarks_of(&it.text_document.uri);
                Ok(Some(offers::actions(&files, &it.range, has_lenses(&self.client))))
            }),
            DocumentSymbolRequest::METHOD => respond::<DocumentSymbolRequest>(request, |it| {
                Ok(self.document(&it.text_document.uri).and_then(outline))
            }),
            ExecuteCommand::METHOD => {
                respond::<ExecuteCommand>(request, |it| self.show(&it).map(|()| None))
            }
            _ => refuse(ErrorCode::MethodNotFound, "Seaglass does not serve this request"),
        }
    }

    /// It opens only what it has offered itself.
    fn show(
        &self,
        ExecuteCommandParams { command, arguments, .. }: &ExecuteCommandParams,
    ) -> Result<(), String> {
        let address = arguments.first().map(|it| it.as_str().unwrap_or_default());
        if command != SHOW {
            return Err(format!("there is no command {command}"));
        } else if self.remarks.run.is_empty()
            || address.is_some_and(|it| !self.remarks.has_address(it))
        {
            return Err("that is not in the latest run".to_owned());
        }
        show::open_window(&self.remarks.run, address, &self.outgoing)
    }
}

fn read<N: notice::Notification>(parameters: Value) -> serde_json::Result<N::Params> {
    serde_json::from_value(parameters)
}

fn respond<R: request::Request>(
    request: Request,
    work: impl FnOnce(R::Params) -> Result<R::Result, String>,
) -> Response {
    match serde_json::from_value(request.params).map(work) {
        Ok(Ok(result)) => Response::new_ok(request.id, result),
        Ok(Err(why)) => Response::new_err(request.id, ErrorCode::RequestFailed as i32, why),
        Err(error) => {
            Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string())
        }
    }
}

fn syntax_error(document: &Document) -> Option<Diagnostic> {
    cfg_select! {
        feature = "runtime" => super::syntax::error(document),
        _ => document.path.as_ref().and(None),
    }
}

fn outline(document: &Document) -> Option<DocumentSymbolResponse> {
    cfg_select! {
        feature = "runtime" => super::syntax::outline(document).map(Into::into),
        _ => document.path.as_ref().and(None),
    }
}
